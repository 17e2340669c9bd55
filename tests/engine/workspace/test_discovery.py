import os
import random

import pytest

from memls_engine.workspace.discovery import file_type, is_test, list_files
from memls_engine.workspace.layout import open_layout
from tests.support import Project


def listed(project):
    return sorted(list_files(open_layout(project.root)).files)


def touch(project, names):
    return project.write(dict.fromkeys(names.split(), "text"))


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("note", "a.md A.MD a.markdown a.mdx a.mdc .cursorrules x/.clinerules"),
        ("code", "a.py setup.py a.d.ts a.rs"),
        ("config", "package.json x/go.mod tsconfig.base.json typescript-config/next.json A.csproj"),
        (None, "a.txt a.md/b data.json package-lock.json md"),
    ],
)
def test_file_types(kind, paths):
    assert {file_type(path) for path in paths.split()} == {kind}


def test_what_is_a_test():
    tests = "tests/a.py a/__tests__/b.ts test_a.py a_test.go a.spec.ts PoolTest.java test/a.md"
    others = "contest.py latest/a.py testing.py spec/api.md Latest.java test_plan.md a.py"
    assert list(filter(is_test, f"{tests} {others}".split())) == tests.split()


@pytest.mark.parametrize("with_git", [True, False])
def test_ignore_rules_hold_with_and_without_a_repository(project, with_git):
    touch(project, "a.md b.py build/c.md d/x.gen.ts d/keep.gen.ts node_modules/p/e.md f.txt")
    project.write({".gitignore": "\ufeffbuild/\r\n*.gen.ts\r\n", "d/.gitignore": "!keep.*"})
    if with_git:
        project.git("init", "-q")
    assert listed(project) == ["a.md", "b.py", "d/keep.gen.ts"]


@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_counts_though_it_is_ignored(project, form):
    touch(project, "disk.txt dist/kept.md dist/deep/kept.md kept.js").commit()
    project.git("update-index", *form.split("="))
    touch(project, "dist/new.md new.js").write({".gitignore": "dist\n*.js"})
    assert listed(project) == ["dist/deep/kept.md", "dist/kept.md", "kept.js"]


def test_rules_ignore_case_where_the_repository_does(project):
    touch(project, "Build/a.md Old.MD b.md").write({".gitignore": "build\nOLD.*"}).git("init", "-q")
    project.git("config", "core.ignoreCase", "true")
    assert listed(project) == ["b.md"]


def test_the_users_and_the_repositorys_own_ignore_files(project, home):
    touch(project, "a.md b.md c.md d.md").git("init", "-q")
    project.write({".git/info/exclude": "a.md"})
    Project(home).write({".config/git/ignore": "b.md", "mine": "c.md", "theirs": "d.md"})
    assert listed(project) == ["c.md", "d.md"]
    project.git("config", "--global", "core.excludesFile", "~/mine")
    assert listed(project) == ["b.md", "d.md"]
    project.git("config", "core.excludesFile", str(home / "theirs"))  # Outside, so not read.
    assert listed(project) == ["b.md", "d.md"]


def test_memories_count_though_git_ignores_them(project):
    kept = """.memories/a.md .memories/x/b.md .claude/rules/r.md .cursorrules CLAUDE.local.md
        pkg/CLAUDE.md pkg/.memories/c.md .serena/memories/s.md .memsearch/memory/2025-01-01.md"""
    left = """.claude/plans/p.md .memories/tool.py vendor/CLAUDE.md vendor/.memories/a.md
        node_modules/x/AGENTS.md .serena/cache/x.md .memories/node_modules/x.md"""
    touch(project, f"{kept} {left}").git("init", "-q")
    project.write({".gitignore": ".*\nCLAUDE*\nvendor\n", ".memories/.gitignore": "*"})
    assert listed(project) == sorted(kept.split())


def test_exclude_holds_over_git_and_memories(project, home):
    touch(project, ".memories/a.md old/b.md old/keep/c.md d.mdx e.md").commit()
    touch(Project(home / "memls"), "mine.mdx drafts/f.md")
    exclude = [".memories", "old/**", "!old/keep", "*.mdx", "@personal/drafts"]
    project.write({".memls.toml": f"exclude = {exclude}"})
    assert listed(project) == ["@personal/mine.mdx", "e.md", "old/keep/c.md"]


def test_nested_repositories_and_submodules_keep_their_own_rules(project, tmp_path):
    touch(Project(tmp_path / "library"), "lib.js").commit()
    touch(project, "a.md").commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "sub")
    touch(Project(project.root / "in/nested"), "n.js n.py").git("init", "-q")
    touch(Project(project.root / "hidden"), "h.md").git("init", "-q")
    project.write({".gitignore": "*.js\nhidden\nsub", "in/nested/.gitignore": "*.py"})
    listing = list_files(open_layout(project.root))
    assert sorted(listing.files) == ["a.md", "in/nested/n.js", "sub/lib.js"]
    assert listing.repositories == ("", "in/nested", "sub")


def test_a_root_inside_a_repository_is_under_its_rules_unless_they_ignore_it(project):
    touch(project, "app/a.md app/b.js data/a.md data/b.js").git("init", "-q")
    project.write({".gitignore": "*.js\ndata", "app/.memls.toml": "", "data/.memls.toml": ""})
    assert listed(Project(project.root / "app")) == ["a.md"]
    assert listed(Project(project.root / "data")) == ["a.md", "b.js"]


def test_listing_works_without_git(project, monkeypatch):
    touch(project, "a.md build/b.md").write({".gitignore": "build"}).commit()
    monkeypatch.setenv("PATH", "")
    assert listed(project) == ["a.md"]


def test_links_and_pipes(project, tmp_path):
    touch(project, "AGENTS.md docs/a.md .env")
    touch(Project(tmp_path / "outside"), "secret.md")
    links = {
        "CLAUDE.md": "AGENTS.md",
        "docs/loop": "..",
        "self.md": "self.md",
        "gone.md": "absent.md",
        "env.md": ".env",
        "out.md": "../outside/secret.md",
        "shared": "../outside",
        "node_modules": "../outside",
    }
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.md")
    layout = open_layout(project.root)
    listing = list_files(layout)
    assert sorted(listing.files) == ["AGENTS.md", "docs/a.md"]
    assert sorted(listing.skipped) == ["env.md", "out.md", "pipe.md", "shared"]
    assert "as a store" in listing.skipped["out.md"]
    escapes = ["shared/secret.md", "../outside", "../outside/secret.md", str(tmp_path), "a\0"]
    assert list_files(layout, escapes)[:2] == ({}, {})


@pytest.mark.skipif(os.name == "nt" or os.getuid() == 0, reason="permissions must apply")
@pytest.mark.parametrize("mode", [0o000, 0o400, 0o100])
def test_a_folder_that_cannot_be_read_is_named(project, mode):
    touch(project, "a.md shut/b.md")
    (project.root / "shut").chmod(mode)
    listing = list_files(open_layout(project.root))
    (project.root / "shut").chmod(0o700)
    assert ([*listing.files], [*listing.skipped]) == (["a.md"], ["shut"])


def test_odd_names(project):
    names = ["a b.md", "#1 100%.md", "[x].md", "🎉.MD", "e\u0301.md", "a\nb.md", "-x.md", "@a/b.md"]
    project.write(dict.fromkeys([*names, "@personal/clash.md", os.fsdecode(b"caf\xe9.md")], ""))
    listing = list_files(open_layout(project.root))
    assert sorted(listing.files) == sorted(names)
    assert sorted(listing.skipped) == ["./@personal", "caf\\xe9.md"]


_FOLDERS = ["a", "b", "ab", "a b", "[a]", "B"]
_FILES = ["a.md", "ab.md", "b.py", "#a.md", "!b.md", "B.md"]
_PIECES = r"a b ab B * * ** ? [ab] [!a] [a-b]* *.md a* *b.* a.md b.py \#a.md \!b.md \[a] a?b"


def random_tree(project, chance, folders=_FOLDERS):
    def folder():
        return "".join(f"{name}/" for name in chance.choices(folders, k=chance.randint(0, 3)))

    def rule():
        body = "/".join(chance.choices(_PIECES.split(), k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + body + chance.choice(["", "", "/", " "])

    files = [folder() + chance.choice(_FILES) for _ in range(60)]
    project.write(dict.fromkeys(files, "")).git("init", "-q")
    project.git("--literal-pathspecs", "add", *chance.sample(files, 5))
    for place in ["", *(folder() for _ in range(4))]:
        project.write({f"{place}.gitignore": "\n".join(rule() for _ in range(4))})
    return files


@pytest.mark.parametrize("seed", range(40))
def test_the_listing_is_what_git_tracks_or_would_track(project, seed):
    random_tree(project, random.Random(seed))
    by_git = project.git("ls-files", "-zco", "--exclude-standard").split("\0")
    assert listed(project) == sorted(filter(file_type, by_git))


@pytest.mark.parametrize("seed", range(15))
def test_a_part_of_the_listing_agrees_with_the_whole(project, monkeypatch, seed):
    chance = random.Random(seed)
    files = random_tree(project, chance, [*_FOLDERS[:3], ".memories", ".claude", "rules", "mine"])
    monkeypatch.setenv("MEMLS_HOME", str(project.root / "mine"))
    project.write({".memls.toml": f"exclude = ['{chance.choice(_PIECES.split())}/b']"})
    Project(project.root / "ab").git("init", "-q")
    (project.root / "link").symlink_to("a")
    (project.root / "out.md").symlink_to("../out.md")
    layout = open_layout(project.root)
    whole = list_files(layout)
    paths = {*files, *whole.files, *whole.skipped, *(f"link/{name}" for name in _FILES)}
    for path in paths | {os.path.dirname(path) for path in paths} - {""}:
        part = list_files(layout, [path])
        for some, every in (part.files, whole.files), (part.skipped, whole.skipped):
            assert some == {p: v for p, v in every.items() if f"{p}/".startswith(f"{path}/")}
