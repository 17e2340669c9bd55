"""Hover, completion, symbols and commands, on one server that no test changes."""

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import running
from tests.support import Project

pytestmark = pytest.mark.asyncio(loop_scope="module")

WORKSPACE = """
    === src/pool.ts
    export class Pool {
      acquire() { return maxRetries; }
    }
    export const maxRetries = 3;
    === .memories/deadlock.md
    ---
    title: Deadlock under load
    kind: lesson
    created: 2025-03-01
    about: src/pool.ts::Pool.acquire
    ---
    Take one connection. ![x](https://example.invalid/x.png) [Go](command:quit) <b>now</b>
    === docs/retry rules.md
    # Retries

    ## Limit
    `maxRetries` stays at three, or the gateway throttles us.
    === .memories/owl.md
    ---
    alias: Nightowl
    target: settlement worker
    ---
    === .memories/gate.md
    ---
    alias: 支付网关
    target: payment gateway
    ---
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shared")).write(WORKSPACE)
    async with running([project.root], tmp_path_factory.mktemp("home")) as started:
        yield started


async def test_hover_gives_title_date_excerpt_and_a_link_to_the_line(editor):
    editor.open("src/pool.ts")
    hover = await editor.hover("src/pool.ts", "acq$0uire")
    assert hover.contents.value == (
        "**Deadlock under load** · lesson · 2025-03-01\n\n"
        "Take one connection. Go now\n\n"
        f"[.memories/deadlock.md:1]({editor.uri('.memories/deadlock.md')}#L1)"
    )
    hover = await editor.hover("src/pool.ts", "return max$0Retries")
    assert f"({editor.uri('docs/retry rules.md')}#L4)" in hover.contents.value
    assert await editor.hover("src/pool.ts", "ret$0urn") is None


async def test_hover_reads_the_unsaved_buffer_and_the_index_does_not(editor):
    editor.open("draft.md", "Nothing\u2028yet\r\nhere")
    editor.edit("draft.md", "here", "ask Nightowl about zeppelins")
    hover = await editor.hover("draft.md", "Night$0owl")
    assert "**Nightowl** stands for **settlement worker**" in hover.contents.value
    assert await editor.found("zeppelins") == []


@pytest.mark.parametrize(
    "uri", ["untitled:Untitled-1", "file:///c%3A/work/a.ts", "file:///nowhere/a.ts", "git:/a.ts"]
)
async def test_hover_works_in_a_buffer_that_is_in_no_workspace(editor, uri):
    editor.open(uri, "let n = maxRetries;", "typescript")
    assert "throttles" in (await editor.hover(uri, "max$0Retries")).contents.value


async def test_a_file_that_is_not_open_is_read_from_disk_if_it_is_ours(editor):
    def at(name):
        return types.HoverParams(editor.document(name), types.Position(3, 3))

    assert await editor.text_document_hover_async(at("missing.md")) is None
    assert await editor.text_document_hover_async(at("untitled:never-opened")) is None
    params = types.HoverParams(editor.document(".memories/deadlock.md"), types.Position(99, 0))
    assert await editor.text_document_hover_async(params) is None


async def test_completion_replaces_what_was_typed(editor):
    editor.open("typing.md", "😀 请重启支付\nnig\n- [")
    (item,) = await editor.complete("typing.md", "支付$0")
    assert (item.label, item.detail) == ("支付网关", "payment gateway")
    assert editor.text_in("typing.md", item.text_edit.range) == "支付"
    assert [item.label for item in await editor.complete("typing.md", "nig$0")] == ["Nightowl"]
    assert await editor.complete("typing.md", "- [$0", trigger="[") == []


async def test_link_targets_and_anchors_complete(editor):
    editor.open("links.md", "---\nabout: Pool.acq\n---\nSee [[dead")
    (item, *_) = await editor.complete("links.md", "Pool.acq$0")
    assert item.text_edit.new_text == "src/pool.ts::Pool.acquire"
    assert editor.text_in("links.md", item.text_edit.range) == "Pool.acq"
    (item, *_) = await editor.complete("links.md", "[[dead$0")
    assert item.text_edit.new_text.startswith("deadlock")
    assert editor.text_in("links.md", item.text_edit.range) == "dead"


async def test_symbols_survive_the_picker_of_vs_code(editor):
    (symbol, *_) = await editor.symbols("gateway,throttl")
    assert symbol.name == "gateway,throttl · 01 Limit"
    assert symbol.location.uri == editor.uri("docs/retry rules.md")
    assert symbol.location.range.start.line == 2
    (symbol, *_) = await editor.symbols("acquire")
    assert (symbol.name, symbol.kind) == ("acquire · 01 Pool.acquire", types.SymbolKind.Method)
    for query in ("", " ", '"', "(x", "a AND", "-", "*", "zz " * 9000):
        await editor.symbols(query)


async def test_commands_return_the_command_lines_json(editor):
    assert await editor.found("deadlock", type="note", limit=1) == [".memories/deadlock.md"]
    assert (await editor.command("explain", query="deadlock"))["hits"][0]["termHits"]
    assert (await editor.command("show", id="src/pool.ts::Pool"))["endLine"] == 3
    graph = await editor.command("expand", id="src/pool.ts::Pool", relation=["contains"])
    assert "src/pool.ts::Pool.acquire" in [node["id"] for node in graph["nodes"]]
    assert (await editor.command("recall", question="what causes the deadlock under load"))[
        "memories"
    ]
    assert (await editor.command("check"))["problems"] == []
    assert (await editor.command("reindex"))["files"] == 5
    no_argument = types.ExecuteCommandParams("memls.status")
    assert (await editor.workspace_execute_command_async(no_argument))["state"] == "ready"


async def test_the_extensions_commands_tell_what_a_file_and_a_place_are_about(editor):
    editor.open("src/pool.ts")
    uri = editor.uri("src/pool.ts")
    memories = (await editor.command("fileMemories", uri=uri))["memories"]
    assert (memories[0]["id"], memories[0]["via"]) == (".memories/deadlock.md", "about")
    at = await editor.command("symbolAt", uri=uri, position={"line": 1, "character": 16})
    assert at["symbol"]["id"] == "src/pool.ts::Pool.acquire"
    assert await editor.command("fileMemories", uri="untitled:a") == {"memories": []}
    position = {"line": 0, "character": 0}
    assert await editor.command("symbolAt", uri="untitled:a", position=position) == {"symbol": None}


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("memls.search", [{"query": "a", "limt": 3}], "unknown key 'limt'"),
        ("memls.search", [{"query": "a", "limit": 0}], "from 1 to 100"),
        ("memls.search", [{"query": "a", "cursor": "junk"}], "cursor"),
        ("memls.search", [], "'query' is required"),
        ("memls.search", ["a"], "must be a JSON object"),
        ("memls.search", [{}, {}], "takes one object"),
        ("memls.search", [{"query": "a", "workspace": "file:///nowhere"}], "not an open folder"),
        ("memls.reindex", [{"quick": True}], "unknown key 'quick'"),
        ("memls.show", [{"id": "../../etc/passwd"}], "../../etc/passwd"),
        ("memls.symbolAt", [{"uri": "untitled:a", "position": 3}], "position"),
        ("memls.fileMemories", [{"url": "untitled:a"}], "unknown key 'url'"),
        ("memls.nothing", [{}], "unknown command"),
    ],
)
async def test_a_wrong_call_gets_one_line_naming_the_cause(editor, command, arguments, cause):
    with pytest.raises(JsonRpcException) as raised:
        await editor.workspace_execute_command_async(types.ExecuteCommandParams(command, arguments))
    assert cause in raised.value.message
    assert "\n" not in raised.value.message
    assert raised.value.data is None
