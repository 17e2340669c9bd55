"""Other tools' files, mapped onto our fields."""

import pytest

from memls_engine.notes.parsing import parse_note
from tests.support import ask, found


def check(path, keys="", body="Words.\n", store="", **expected):
    text = f"---\n{keys}\n---\n{body}" if keys else body
    note = parse_note(path, text, store, personal=bool(store))
    assert {name: getattr(note.fields, name) for name in expected} == expected
    assert note.problems == ()
    return note


def test_open_memex():
    check(
        ".ai/open-memex/01J.md",
        "id: 01J\ntype: gotcha\nscope: project\nproject_name: till\nstatus: retracted\n"
        "supersedes: 01H\nsuperseded_by: null\ncreated_at: 2025-03-04T09:12:00Z",
        "\nTills go offline at night.\n\n## Why\n",
        title="Tills go offline at night.",
        own_id="01J",
        kind="lesson",
        project="till",
        status="archived",
        supersedes=("01H",),
        created="2025-03-04",
        audience="team",
    )
    home = {"path": "@open-memex/01J.md", "store": "open-memex"}
    check(keys="scope: personal\nproject_name: personal", **home, project=None, kind="fact")
    check(keys="scope_kind: user", **home, audience="personal")
    check(keys="scope: project", **home, audience="team")
    check(keys="scope: org\nvisibility: private", **home, audience="personal")
    check(keys="alias: Owl\ntarget: night job", **home, alias="Owl", target="night job", aliases=())


def test_nt():
    check(
        "@nt/notes/lessons/a.md",
        "alias: Till\ntag: pos\narchived: true\nupdated: 2025-01-01\nreviewed: 2025-02-01",
        "# Heading\n\nFirst prose line.\n",
        "nt",
        title="Till",
        description="First prose line.",
        kind="lesson",
        status="archived",
        updated="2025-02-01",
        audience="personal",
    )
    check("@nt/notes/a.md", "tags: [rule]", store="nt", kind="preference")
    check("@nt/notes/__tasks__/a.md", store="nt", recall="searchable")


def test_netclaw_columns():
    check(
        "a.md",
        "recall_mode: searchable\naudience: public\nboundary: boundary:team\n"
        "expires_at: 1800000000000",
        recall="searchable",
        audience="public",
        boundary="boundary:team",
        expires_at=1_800_000_000,
    )
    check("a.md", "memory_class: trace\ncreated_at: 1800000000000", expires_at=1_800_259_200)


def test_memsearch():
    log = "## Session 09:05\n\n### 09:12\n- One\n\n### 09:12\n- Two\n"
    note = check(".memsearch/memory/2025-03-04.md", body=log, kind="event", created="2025-03-04")
    assert [section.slug for section in note.sections[2:]] == ["0912", "0912-1"]
    check(".memsearch/PROJECT.md", kind="fact")
    check("@memsearch/USER.md", store="memsearch", kind="preference")


def test_claude_code():
    check("CLAUDE.md", kind="preference", recall="auto", paths=(), audience="team")
    check(".claude/CLAUDE.md", paths=())
    check("CLAUDE.local.md", audience="personal")
    check(".claude/rules/api.md", 'paths:\n  - "src/**/*.{ts,tsx}"', paths=("src/**/*.{ts,tsx}",))
    check(
        "@claude-memory/a.md",
        "name: No mocks\nmetadata:\n  type: feedback\n  modified: 2025-03-04T09:12:00Z",
        store="claude-memory",
        title="No mocks",
        aliases=("No mocks",),
        kind="lesson",
        updated="2025-03-04",
    )
    note = check("CLAUDE.md", body="See @docs/git.md. Mail a@b.c, not `@code/a.md`.")
    assert [(link.style, link.target) for link in note.links] == [("import", "docs/git.md")]


def test_a_nested_rule_file_governs_its_folder():
    check("web/AGENTS.md", kind="preference", paths=("web/**",))
    check("app/[id]/CLAUDE.md", paths=(r"app/\[id\]/**",))
    check("web/.cursor/rules/a.mdc", "globs: *.ts, lib/*", paths=("web/**/*.ts", "web/lib/*"))


@pytest.mark.parametrize(
    ("path", "keys", "recall", "paths"),
    [
        (".cursorrules", "", "auto", ()),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: true", "auto", ()),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", "searchable", ()),
        (".cursor/rules/a.mdc", "globs: *.go, cmd/**", "auto", ("*.go", "cmd/**")),
        (".github/copilot-instructions.md", "", "auto", ()),
        (".github/instructions/a.instructions.md", "", "searchable", ()),
        (".github/instructions/a.instructions.md", "applyTo: '*.py,a/*'", "auto", ("/*.py", "a/*")),
        (".kiro/steering/a.md", "inclusion: manual", "searchable", ()),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: a/*", "auto", ("a/*",)),
        (".clinerules/a.md", "", "auto", ()),
    ],
)
def test_rules(path, keys, recall, paths):
    check(path, keys, kind="preference", recall=recall, paths=paths)


def test_cline_and_serena():
    check("memory-bank/techContext.md", kind="fact")
    check("memory-bank/progress.md", kind="note")
    note = check(
        ".serena/memories/billing/tax.md",
        body="See `mem:billing/refunds`, not `mem::swap`.",
        title="billing/tax",
        aliases=("billing/tax",),
    )
    assert [link.target for link in note.links] == ["billing/refunds"]


def test_note_systems():
    check(
        "@basic/a.md",
        "type: decision\npermalink: tills/sync\nmodified: 2025-03-04",
        "- [risk] Tills go offline #pos (seen in May)\n",
        "basic-memory",
        kind="decision",
        aliases=("tills/sync",),
        tags=("pos",),
        updated="2025-03-04",
    )
    check("vault/a.md", "alias: Till\ntag: pos\ntype: person", aliases=("Till",), alias=None)


ADR = "# 7. Queue\n\nDate: 2024-05-06\n\n## Status\n\n{}\n\n## Decision\n\nUse a queue.\n"


def test_adr_tools():
    check("doc/adr/0007-q.md", body=ADR.format("Accepted"), kind="decision", created="2024-05-06")
    check("any/0007-q.md", body=ADR.format("**Rejected**"), kind="decision", status="rejected")
    check(
        "doc/adr/0007-q.md",
        body=ADR.format("Supercedes [3. A](0003-a.md)\n\nSuperceded by [9. B](0009-b%20c.md)"),
        status="superseded",
        supersedes=("0003-a.md",),
        superseded_by=("0009-b c.md",),
    )
    partly = ADR.format("Accepted. Partially superseded by ADR-9")
    check("doc/adr/0007-q.md", body=partly, status="active")
    check("rfcs/0007-q.md", body="# Queue\n\n## Summary\n", kind="note")


def test_madr():
    path = "docs/decisions/0007-q.md"
    for struck in ("~~Accepted~~", "<del>Accepted</del>", "~~Superseded by ADR-0002~~"):
        check(path, body=f"# Q\n## Status\n{struck} Deprecated\n", status="deprecated")
    check(path, body="# Q\n\n* Status: deprecated\n* Date: 2024-05-06\n", status="deprecated")
    check(path, "status: proposed\ndate: 2024-05-06", created=None, updated="2024-05-06")
    check(path, 'status: "superseded by ADR-0009"', superseded_by=("ADR-0009",))
    check(path, "# A comment\nstatus: {proposed | rejected}\ndate: {YYYY-MM-DD}", status="active")


def test_a_superseded_record_gives_way_to_its_successor(project):
    old = ADR.format("Superseded by ADR-0009").replace("queue", "carrier pigeon")
    project.write({"doc/adr/0007-q.md": old, "doc/adr/0009-bus.md": "# 9. Bus\n\nUse a bus.\n"})
    assert found(project.workspace(), "pigeon") == ["doc/adr/0009-bus.md#9-bus"]


@pytest.mark.parametrize(
    ("path", "body", "recall"),
    [
        ("CHANGELOG.md", "", "searchable"),
        ("pkg/changelog.md", "", "searchable"),
        ("History.md", "", "searchable"),
        ("LICENSE-MIT.md", "", "searchable"),
        ("tests/fixtures/a.md", "", "searchable"),
        ("tests/integration/site/docs/a.md", "", "searchable"),
        ("tests/integration/README.md", "", "auto"),
        ("tests/flaky.md", "", "auto"),
        ("api.md", "<!-- This file is auto-generated. Do not edit. -->", "searchable"),
        ("api.md", "<!-- Code generated by gomarkdoc. DO NOT EDIT -->", "searchable"),
        ("README.md", "<!-- START doctoc generated TOC; DON'T EDIT THIS SECTION -->", "auto"),
        ("git/history.md", "", "auto"),
        ("docs/changelog-policy.md", "", "auto"),
        (".memories/changelog.md", "", "auto"),
    ],
)
def test_boilerplate_is_searchable_only(path, body, recall):
    check(path, body=body, recall=recall)
    check(path, "recall: auto", body, recall="auto")


def test_a_date_in_frontmatter_goes_before_one_in_the_name():
    check("2025-03-04-standup.md", created="2025-03-04")
    check("2025-03-04-standup.md", "date: 2024-01-02", created="2024-01-02")
    check("build-20251399.md", created=None)


def test_a_note_that_is_never_to_be_recalled_leaves_nothing_in_the_index(project):
    project.write({"a.md": "---\ntitle: Fix: it\nrecall: never\n---\n# Zebra\n"})
    workspace = project.workspace()
    assert found(workspace, "zebra", hidden=True) == []
    assert ask(workspace, "status")["sections"] == 0


def test_open_memex_notes_are_known_in_any_memory_folder():
    own_id = "01J9ZQ3V8K4M7N2P5R6S7T8V9W"
    keys = f"id: {own_id}\ntype: gotcha\nvisibility: private"
    check(f"team/memory/{own_id}.md", keys, kind="lesson", audience="personal", title="Words.")
    check("team/memory/other.md", keys, kind="note", audience="team", title="other")


def test_decision_records_need_no_number_or_no_usual_folder():
    status = "# Queue\n\nDate: 2020-01-02\n\n## Status\n\nSuperceded by [2. Bus](0002-bus.md)\n"
    retired = {"kind": "decision", "status": "superseded", "created": "2020-01-02"}
    check("arch/log/0001-queue.md", body=status, **retired)
    check("docs/adr/20200102-queue.md", body=status, **retired)
    check("docs/decisions/queue.md", "status: accepted", kind="decision")
    check("docs/decisions/README.md", kind="note")
    check("blog/queue.md", body=status, kind="note", status="active")
