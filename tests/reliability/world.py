"""A small workspace that changes at random, and everything that an index says about it."""

import os
import random
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from memls_engine import Workspace
from memls_engine.index.database import Database
from tests.support import ask

WORDS = [
    *("pool", "deadlock", "retry", "cache", "queue", "postgres", "timeout", "billing"),
    *("getUserById", "max_retries", "résumé", "支付网关", "nightowl", "running", "lock"),
]
FOLDERS = ["", "docs/", "docs/adr/", "src/", "src/util/", ".memories/"]
STEMS = ["alpha", "beta", "gamma", "delta"]
FUNCTIONS = ["acquire", "release", "settle"]
QUERIES = [*WORDS, *FUNCTIONS, "pool retry cache queue", '"pool deadlock"', "runn*", "deadlokc"]


class World:
    def __init__(self, project, seed):
        self.project = project
        self.root = project.root
        self.random = random.Random(seed)
        self.log = []

    def fill(self, count):
        for _ in range(count):
            self.write()
        return self

    def step(self, with_git=False):
        moves = [self.write] * 5 + [self.save_atomically, self.edit_in_place] * 2
        moves += [self.delete, self.rename, self.change_case, self.move_folder, self.touch]
        moves += [self.delete_folder, self.edit_ignore_rules, self.edit_settings, self.spoil]
        if with_git:
            moves += [self.commit, self.switch_branch] * 2
        move = self.random.choice(moves)
        self.log.append((move.__name__, move()))

    def write(self):
        path = self._any_path()
        self.project.write({path: self._content(path)})
        return path

    def save_atomically(self):
        if file := self._existing():
            draft = file.with_name(f".{file.name}.swp")
            draft.write_text(self._content(file.name), encoding="utf-8")
            os.replace(draft, file)
        return file

    def edit_in_place(self):
        """Same size, same mtime."""
        if file := self._existing():
            before = file.stat()
            file.write_bytes(file.read_bytes().replace(b"retry", b"cache"))
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        return file

    def spoil(self):
        if file := self._existing():
            file.write_bytes(b"\0\1\2" * 50)
        return file

    def touch(self):
        if file := self._existing():
            when = 1_600_000_000 + self.random.randrange(100) * 86_400
            os.utime(file, (when, when))
        return file

    def delete(self):
        if file := self._existing():
            file.unlink()
        return file

    def rename(self):
        if file := self._existing():
            target = (self.root / self._any_path()).with_suffix(file.suffix)
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(file, target)
        return file

    def change_case(self):
        if file := self._existing():
            os.replace(file, file.with_name(file.stem.swapcase() + file.suffix))
        return file

    def move_folder(self):
        source, target = (self.root / name for name in self.random.sample(FOLDERS[1:], 2))
        if source.is_dir() and not target.exists() and source not in target.parents:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
        return source, target

    def delete_folder(self):
        folder = self.root / self.random.choice(FOLDERS[1:])
        if folder.is_dir():
            shutil.rmtree(folder)
        return folder

    def edit_ignore_rules(self):
        rules = self.random.sample(["adr/", "beta.*", "*.py", "util", "!beta.md", "# none"], 2)
        file = self.random.choice([".gitignore", "docs/.gitignore"])
        self.project.write({file: "\n".join(rules)})
        return file, rules

    def edit_settings(self):
        rule = self.random.choice(["docs/**", "gamma.*", "nothing"])
        self.project.write({".memls.toml": f'exclude = ["{rule}"]\n'})
        return rule

    def commit(self):
        day = f"2025-0{self.random.randint(1, 9)}-15T12:00:00"
        with mock.patch.dict(os.environ, GIT_AUTHOR_DATE=day):
            self.project.commit()

    def switch_branch(self):
        self.commit()
        branch = self.random.choice(["main", "one", "two"])
        exists = self.project.git("branch", "--list", branch)
        self.project.git("checkout", "-q", "-f", *([] if exists else ["-b"]), branch)
        return branch

    def _any_path(self, *suffixes):
        suffix = self.random.choice(suffixes or [".md", ".md", ".md", ".py", ".ts"])
        return self.random.choice(FOLDERS) + self.random.choice(STEMS) + suffix

    def _existing(self):
        files = sorted(
            file
            for file in self.root.rglob("*")
            if file.suffix in (".md", ".py", ".ts") and ".git" not in file.parts
        )
        return self.random.choice(files) if files else None

    def _words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def _content(self, path):
        if path.endswith(".md"):
            return self._note()
        mine, theirs = self.random.sample(FUNCTIONS, 2)
        other, comment, number = self.random.choice(STEMS), self._words(3), self.random.randrange(2)
        if path.endswith(".py"):
            return (
                f"from .{other} import {theirs}\n\n"
                f'def {mine}():\n    """{comment}"""\n    return {theirs}() + {number}\n'
            )
        source = self.random.choice(["./", "../", "./util/"]) + other
        return (
            f'import {{ {theirs} }} from "{source}";\n'
            f'export * from "./{self.random.choice(STEMS)}";\n'
            f"/** {comment} */\nexport function {mine}() {{ return {theirs}() + {number}; }}\n"
        )

    def _note(self):
        symbol = f"{self._any_path('.py', '.ts')}::{self.random.choice(FUNCTIONS)}"
        fields = [
            "kind: lesson",
            f"tags: [{self.random.choice(WORDS)}]",
            f"supersedes: {self._any_path('.md')}",
            f"about: {symbol}",
            f"about: {self.random.choice(FUNCTIONS)}",
            f"alias: nightowl\ntarget: {self.random.choice(WORDS)}",
            "created: 2024-02-03",
            self.random.choice(["sensitivity: secret", "recall: never", "status: deprecated"]),
        ]
        chosen = self.random.sample(fields, self.random.randrange(3))
        text = "---\n" + "\n".join(chosen) + "\n---\n" if chosen else ""
        for level in range(1, self.random.randint(2, 3)):
            text += (
                f"{'#' * level} {self._words(1)}\n\n{self._words(8)} "
                f"`{self.random.choice(FUNCTIONS)}` [link](/{self._any_path()}) "
                f"[[{self.random.choice(STEMS)}]]\n\n"
            )
        return text


def answers(workspace):
    """What the operations say, less what differs by right between two builds."""

    def lasting(operation, **arguments):
        found = ask(workspace, operation, **arguments)
        return {key: value for key, value in found.items() if key not in ("stale", "nextCursor")}

    status = lasting("status")
    found = {
        "status": {key: status[key] for key in ("files", "sections", "symbols", "skipped")},
        "check": lasting("check"),
        "dated": lasting("search", query=" ".join(WORDS), until="2025-05-01", weak=True, limit=100),
    }
    ids = set()
    for query in QUERIES:
        found[query] = lasting("search", query=query, limit=100)
        ids |= {hit["id"] for hit in found[query]["hits"]}
    for node in sorted(ids):
        found[f"show {node}"] = lasting("show", id=node, limit=200)
        found[f"expand {node}"] = lasting("expand", id=node, maxNodes=200, maxEdges=500)
    return found


def fresh_answers(root):
    """The answers of an index built from nothing, in a cache of its own."""
    with tempfile.TemporaryDirectory() as cache:
        # Not through MEMLS_CACHE_DIR, which a live index in this process would read too.
        workspace = Workspace(root)
        workspace.database = Database(workspace.layout._replace(cache_dir=Path(cache)))
        try:
            assert workspace.catch_up()
            return answers(workspace)
        finally:
            workspace.close()
