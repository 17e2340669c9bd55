import random

import pytest

from memls_engine.errors import NotFoundError, UsageError
from memls_engine.operations import Access
from tests.support import ask

FILES = """
    === docs/db.md
    ---
    kind: decision  # agreed in May
    ---
    Opening words.

    # Database

    We use Postgres.


    ## Connection pool
    Ten connections, see `Pool.acquire`.
    === src/pool.ts
    export class Pool {
      /** Waits for a free connection. */
      acquire(timeout: number): string {
        return "the body stays private";
      }
    }
    === src/lock.ts
    export class Lock {
      acquire() {}
    }
"""


def edges(result):
    return {(edge["from"], edge["relation"], edge["to"]) for edge in result["edges"]}


def pages(workspace, **request):
    page = ask(workspace, "show", **request)
    yield page
    while page["nextOffset"] is not None:
        page = ask(workspace, "show", offset=page["nextOffset"], **request)
        yield page


def test_a_section_comes_with_its_frontmatter_and_edges(project):
    shown = ask(project.write(FILES).workspace(), "show", id="docs/db.md#connection-pool")
    assert shown["text"] == "## Connection pool\nTen connections, see `Pool.acquire`."
    assert shown["frontmatter"] == "kind: decision  # agreed in May"
    assert (shown["kind"], shown["line"], shown["endLine"]) == ("decision", 11, 12)
    assert edges(shown) == {
        ("docs/db.md#database", "contains", "docs/db.md#connection-pool"),
        ("docs/db.md#connection-pool", "mentions", "src/pool.ts::Pool.acquire"),
    }


def test_a_whole_note_reads_as_its_file(project):
    shown = ask(project.write(FILES).workspace(), "show", id="docs/db.md")
    assert shown["text"] == (project.root / "docs/db.md").read_text().split("---\n")[2].strip()


def test_a_symbol_has_its_signature_and_doc_but_never_its_body(project):
    shown = ask(project.write(FILES).workspace(), "show", id="src/pool.ts::Pool.acquire")
    assert shown["signature"] == "acquire(timeout: number): string"
    assert shown["doc"] == "Waits for a free connection."
    assert "stays private" not in str(shown)


def test_a_file_opens_by_its_absolute_path_and_a_symbol_by_its_name(project):
    workspace = project.write(FILES).workspace()
    shown = ask(workspace, "show", id=str(project.root / "src/pool.ts"))
    assert ("src/pool.ts", "contains", "src/pool.ts::Pool") in edges(shown)
    assert ask(workspace, "show", id="Lock.acquire")["id"] == "src/lock.ts::Lock.acquire"


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("docs/db.md#conection-pool", "did you mean docs/db.md#connection-pool"),
        ("db.md", "did you mean docs/db.md?"),
        ("src/pool.ts::acquire", "did you mean src/pool.ts::Pool.acquire"),
        ("lib/pool.ts", "did you mean src/pool.ts?"),
        ("docs/bb.md", "did you mean docs/db.md?"),
        ("Lock.aquire", "did you mean src/lock.ts::Lock.acquire"),
        ("Pool.acquier", "did you mean src/pool.ts::Pool.acquire"),
        ("acquire", "it could be src/lock.ts::Lock.acquire or src/pool.ts::Pool.acquire"),
        ("../../outside.md", "memls search"),
        ("", "memls search"),
        ("a\nb\0'\"" * 5_000, "memls search"),
    ],
    ids=range(11),
)
def test_an_unknown_id_gets_one_helpful_line(project, typed, suggested):
    with pytest.raises(NotFoundError) as refusal:
        ask(project.write(FILES).workspace(), "show", id=typed)
    assert suggested in str(refusal.value)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 1_000


def test_edges_come_in_pages(project):
    code = "".join(f"def _f{number}(): pass\n" for number in range(7))
    read = list(pages(project.write({"a.py": code}).workspace(), id="a.py", limit=3))
    assert [len(page["edges"]) for page in read] == [3, 3, 1]
    assert [edge["to"] for page in read for edge in page["edges"]] == [
        f"a.py::_f{n}" for n in range(7)
    ]
    assert read[1]["truncations"] == ["edges 4 to 6 of 7"]


def test_the_pages_of_a_long_note_hold_all_its_text_and_edges_once(project):
    text = "\n\n".join(f"## Part {number}\n\n{'wörd ' * 500}end" for number in range(12))
    read = list(pages(project.write({"long.md": text}).workspace(), id="long.md", limit=5))
    assert [len(page["text"]) for page in read[:2]] == [12_000, 12_000]
    assert "".join(page["text"] for page in read) == text
    assert len([edge for page in read for edge in page["edges"]]) == 12
    assert all(page["truncations"] for page in read)


@pytest.mark.parametrize(("parts", "words"), [(12, 500), (3, 2_000), (300, 5), (30, 1), (1, 5_000)])
def test_page_sizes_may_change_from_one_page_to_the_next(project, parts, words):
    text = "\n\n".join(f"## Part {number}\n\n{'wörd ' * words}end" for number in range(parts))
    workspace = project.write({"long.md": text}).workspace()
    chance = random.Random(parts)
    for _ in range(10):
        read, offset = [], 0
        while offset is not None:
            limit, size = chance.choice([1, 5, 200]), chance.choice([6_000, 12_000, 50_000])
            read.append(
                ask(workspace, "show", id="long.md", offset=offset, limit=limit, maxChars=size)
            )
            offset = read[-1]["nextOffset"]
        assert "".join(page["text"] for page in read) == text
        assert [edge["to"] for page in read for edge in page["edges"]] == [
            f"long.md#part-{number}" for number in range(parts)
        ]


@pytest.mark.parametrize("words", [1, 5_000])
def test_a_page_past_the_end_is_empty(project, words):
    workspace = project.write({"a.md": "# A\n\n" + "word " * words}).workspace()
    page = ask(workspace, "show", id="a.md", offset=10**6)
    assert (page["text"], page["edges"], page["nextOffset"]) == ("", [], None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"limit": 201}, "from 1 to 200"),
        ({"maxChars": 5_999}, "from 6,000 to 50,000"),
        ({"offset": -1}, "0 or more"),
    ],
)
def test_a_value_out_of_range_is_refused_with_the_range(project, arguments, message):
    with pytest.raises(UsageError, match=message):
        ask(project.write({"a.md": "Text."}).workspace(), "show", id="a.md", **arguments)


@pytest.mark.parametrize(
    "key", ["recall: manual", "sensitivity: secret", "status: archived", "expires_at: 2001-01-01"]
)
def test_a_person_may_open_a_hidden_note_and_an_agent_may_not(project, key):
    project.write({"vault.md": f"---\n{key}\n---\n# Vault\n\n## Codes\n"})
    shown = ask(project.workspace(), "show", id="vault.md#vault")
    assert "hidden" in shown["flags"]
    assert ("vault.md#vault", "contains", "vault.md#codes") in edges(shown)

    agent = project.workspace(access=Access(agent=True))
    for operation in ("show", "expand"):
        for typed in ("vault.md", "vault.md#codes", "vault.md#code", "valt.md"):
            with pytest.raises(NotFoundError, match="memls search"):
                ask(agent, operation, id=typed)


def test_a_narrow_audience_holds_for_a_person_too(project):
    workspace = project.write({"a.md": "For the team."}).workspace(access=Access("public"))
    with pytest.raises(NotFoundError):
        ask(workspace, "show", id="a.md")


def test_a_superseded_note_is_history_to_a_person_and_replaced_for_an_agent(project):
    project.write({"old.md": "Use Redis.", "new.md": "---\nsupersedes: old.md\n---\nUse Postgres."})
    shown = ask(project.workspace(), "show", id="old.md")
    assert (shown["flags"], shown["supersededBy"]) == (["superseded"], "new.md")
    assert edges(shown) == {("new.md", "supersedes", "old.md")}

    shown = ask(project.workspace(access=Access(agent=True)), "show", id="old.md")
    assert (shown["id"], shown["replaces"], shown["edges"]) == ("new.md", "old.md", [])
