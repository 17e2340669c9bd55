"""The workspaces that are measured, and the queries put to them."""

import os
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import zlib
from pathlib import Path

from tests.bench.speed.programs import UV

CODE_BASE = "sympy==1.13.3"
COPIES = 10

# Outside the checkout, whose own repository and ignore rules would otherwise apply.
WORKSPACES = Path(tempfile.gettempdir()) / "memls-bench"


def til(data):
    return _workspace("til", lambda folder: _unpack(data, folder, "til"))


def notes(data):
    return _workspace("notes", lambda folder: _unpack(data, folder, "til", "rfcs"))


def tenfold(data):
    """The notes and nine copies. In each copy a quarter of the long words are new ones."""

    def fill(folder):
        original = notes(data)
        for file in original.rglob("*.md"):
            text = file.read_text(encoding="utf-8", errors="replace")
            for copy in range(COPIES):
                target = folder / f"copy{copy}" / file.relative_to(original)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(_varied(text, copy) if copy else text, encoding="utf-8")

    return _workspace("tenfold", fill)


def code_base():
    def fill(folder):
        install = [UV, "pip", "install", "--quiet", "--no-deps", "--link-mode", "copy"]
        subprocess.run([*install, "--target", folder, CODE_BASE], check=True)

    return _workspace("code", fill)


def queries(sections, count=300):
    """Half are headings, as people search for; half are runs of a text's words, as agents do."""
    chance, picked = random.Random(1), []
    while len(picked) < count:
        title, text = chance.choice(sections)
        words = re.findall(r"[A-Za-z]{2,}", text if len(picked) % 2 else title)
        start = chance.randrange(max(1, len(words) - 8))
        if len(run := words[start : start + chance.randint(2, 8)]) > 1:
            picked.append(" ".join(run))
    return picked


def _varied(text, copy):
    def vary(word):
        is_new = zlib.crc32(f"{word[0].lower()}{copy}".encode()) % 4 == 0
        return f"{word[0]}{'bcdfghjkmp'[copy]}o" if is_new else word[0]

    return re.sub(r"[A-Za-z]{7,}", vary, text)


def _unpack(data, folder, *names):
    for name in names:
        with tarfile.open(data / "notes" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")


def _workspace(name, fill):
    """A Git repository with everything committed, as most workspaces are and Marksman needs."""
    folder = WORKSPACES / name
    if not folder.exists():
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        fill(draft)
        git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
        for step in (["init", "-q"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "All"]):
            subprocess.run([*git, *step], cwd=draft, check=True)
        os.rename(draft, folder)
    return folder
