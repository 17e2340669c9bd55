import json

import pytest

from memls_engine.errors import UsageError
from tests.support import Project, ask

TROUBLED = """
=== docs/a.md
---
valid_until: 03/04/2025
about: src/pool.py::gone
---
# Setup

[x](pool.md) and [y](#setpu)
=== notes/pool.md
---
kind: fact
alias: Owl
target: the night job
---
=== notes/private.md
---
recall: manual
---
[[Nowhere]]
=== notes/owl.md
---
alias: owl
target: the logo
---
=== src/pool.py
def acquire(): pass
"""


def problems(workspace, **request):
    found = ask(workspace, "check", **request)["problems"]
    return [f"{p['path']}:{p['line']} {p['code']}" for p in found]


def test_every_kind_of_problem_in_order_hidden_notes_too(project):
    assert problems(project.write(TROUBLED).workspace()) == [
        "docs/a.md:2 frontmatter",
        "docs/a.md:3 anchor-missing",
        "docs/a.md:7 broken-heading",
        "docs/a.md:7 broken-link",
        "notes/owl.md:2 alias-conflict",
        "notes/pool.md:3 alias-conflict",
        "notes/private.md:4 broken-link",
    ]


def test_filters(project):
    workspace = project.write(TROUBLED).workspace()
    assert problems(workspace, path="docs/**", code=["broken-link", "frontmatter"]) == [
        "docs/a.md:2 frontmatter",
        "docs/a.md:7 broken-link",
    ]
    with pytest.raises(UsageError, match="broken-link"):
        problems(workspace, code=["typo"])


def test_a_message_suggests_what_was_meant(project):
    project.write({"docs/a.md": "# Setup\n[x](pool.md)\n[y](#setpu)", "notes/pool.md": ""})
    assert [p["message"] for p in ask(project.workspace(), "check")["problems"]] == [
        "'pool.md' does not exist: did you mean '../notes/pool.md'?",
        "no heading '#setpu' in this note: did you mean '#setup'?",
    ]


def test_the_command_fails_only_when_there_are_problems(project):
    project.write({"a.md": b"\xff\xfe" + "# é\r\n\r\n[x](b.md)\r\n".encode("utf-16-le")})
    done = project.run("check", "--json")
    assert done.returncode == 1
    assert [problem["line"] for problem in json.loads(done.stdout)["problems"]] == [3]
    assert project.write({"b.md": ""}).json("check")["problems"] == []


def test_a_succession_that_names_no_note_is_a_broken_link(project):
    project.write("""
        === a.md
        ---
        title: gone.md
        supersedes:
          - old.md
          - gone.md
          - never.md
          - "@personal/mine.md"
        ---
        === old.md
        === never.md
        ---
        recall: never
        ---
        === doc/adr/0001-a.md
        ---
        status: superseded by ADR-0009
        ---
        === doc/adr/0002-b.md
        ## Status
        Superseded by [3](0003-c.md)
        """)
    assert problems(project.workspace()) == [
        "a.md:5 broken-link",
        "doc/adr/0001-a.md:2 broken-link",
        "doc/adr/0002-b.md:2 broken-link",
    ]


@pytest.mark.parametrize("key", ["supersedes", "superseded_by"])
def test_notes_that_supersede_each_other_are_reported_until_one_lets_go(project, key):
    def naming(other):
        return f"---\n{key}: {other}\n---\n"

    project.write({"a.md": naming("b.md"), "b.md": naming("c.md"), "c.md": naming("a.md")})
    project.write({"older.md": "", "old.md": "---\nsupersedes: older.md\n---\n"})
    workspace = project.workspace()
    assert problems(workspace) == [f"{name}.md:2 frontmatter" for name in "abc"]
    [first, *_] = ask(workspace, "check", code=["frontmatter"])["problems"]
    assert "'b.md' is in a circle" in first["message"]
    assert ask(workspace, "check", code=["broken-link"])["problems"] == []

    project.write({"c.md": "Current."})
    assert problems(project.workspace()) == []


def test_other_tools_ways_to_link_get_no_false_warning(project):
    project.write("""
        === vault/.obsidian/app.json
        === vault/b/Deep Note.md
        === vault/a/short.md
        [x](Deep%20Note.md) [y](b/Deep%20Note.md) ![](plan.png) [[costs.xlsx]]
        === maths.md
        $f[i](x)$ and

        $$
        [[a b]] g[j](y)
        $$
        === page.mdx
        # One {/* #first */}
        # Two {/*second*/}
        [a](#first) [b](#second)
        === .github/PULL_REQUEST_TEMPLATE.md
        [Guide](../blob/main/CONTRIBUTING.md)
        === .serena/memories/a.md
        See `mem:global/style`.
        === prices.md
        From $5 for [one](gone.md), in US$ too.
        Set $HOME, [then](gone.md) $PATH, $A/[then](lost.md)/$B.
        """)
    assert problems(project.workspace()) == [f"prices.md:{n} broken-link" for n in (1, 2, 2)]


def test_a_serena_memory_links_to_a_global_one(project, home):
    Project(home).write({".serena/memories/global/style.md": "Tabs."})
    workspace = project.write({".serena/memories/a.md": "`mem:global/style`"}).workspace()
    (edge,) = ask(workspace, "show", id="@serena/global/style.md")["edges"]
    assert (edge["from"], edge["relation"]) == (".serena/memories/a.md", "links-to")


def test_a_path_that_matches_no_note_is_pointed_out(project):
    workspace = project.write({"docs/a.md": "Fine."}).workspace()
    assert ask(workspace, "check", path="docs/")["notices"] == []
    assert "nothing was checked" in ask(workspace, "check", path="doc/")["notices"][0]


def test_an_anchor_into_a_skipped_file_is_not_passed_in_silence(project):
    workspace = project.write({"a.py": "def run(): ..."}).workspace()
    path = ask(workspace, "remember", text="It is slow.", about=["run"])["path"]
    assert ask(workspace, "check")["notices"] == []
    checked = ask(project.write({"a.py": b"\0" * 50}).workspace(), "check")
    [notice] = checked["notices"]
    assert notice.startswith(f"{path}:") and "'a.py::run' was not checked" in notice
    assert checked["problems"] == []
