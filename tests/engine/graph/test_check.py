import json

import pytest

from memls_engine.errors import UsageError
from tests.support import ask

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
