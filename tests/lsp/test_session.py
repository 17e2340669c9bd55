"""Folders, settings, progress and change over the life of a server."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import until
from tests.support import Project

NOTES = {
    "limit.md": "# Rate limit\nTen a second.",
    "owl.md": "---\nalias: Nightowl\ntarget: settlement worker\n---\n",
    "a.py": "def rate_limit(): ...\n",
}


def change_folders(editor, added=(), removed=()):
    event = types.WorkspaceFoldersChangeEvent(
        *([types.WorkspaceFolder(f.as_uri(), f.name) for f in each] for each in (added, removed))
    )
    editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_the_word_and_its_range_are_right_after_emoji_and_cjk(project, serve, encoding):
    editor = await serve(project.write(NOTES).root, client="neovim", encoding=encoding)
    assert editor.encoding == encoding
    editor.open("b.py", "x = '😀😀支付'; y = 1")
    editor.edit("b.py", "y = 1", "rate_limit(); z")
    for marked in ("$0rate_limit", "rate_limi$0t"):
        assert editor.text_in("b.py", (await editor.hover("b.py", marked)).range) == "rate_limit"
    assert await editor.hover("b.py", "$0z") is None
    assert (await editor.symbols("ten a seco"))[0].name == "Rate limit"


async def test_a_small_workspace_answers_at_once_and_follows_the_disk(project, serve):
    editor = await serve(project.write(NOTES).root, wait=False)
    assert await editor.found("second") == ["limit.md#rate-limit"]
    await editor.ready()
    assert editor.statuses[-1]["files"] == 3
    project.write({"new.md": "Zeppelins."})
    await until(lambda: editor.found("zeppelins"))
    await until(lambda: editor.statuses[-1]["files"] == 4)
    editor.open("new.md")
    editor.edit("new.md", "Zeppelins", "Balloons")
    editor.save("new.md")
    assert await editor.found("balloons") == ["new.md"]
    written = await editor.command("alias", name="Blimp", target="balloons")
    assert (project.root / written["path"]).is_file()
    assert "new.md" in await editor.found("blimp")
    written = await editor.command("remember", text="Kites need wind.", about=["rate_limit"])
    assert await editor.found("kites") == [written["id"]]
    assert await editor.command("confirm", id=[written["id"]])


async def test_a_long_index_shows_progress_answers_meanwhile_and_can_be_cancelled(project, serve):
    body = "".join(f"## Part {n}\nSome words about topic{n}.\n" for n in range(20))
    project.write({f"{n}.md": f"# Note {n}\n{body}" for n in range(900)})
    editor = await serve(project.root, wait=False)
    await editor.ready()
    ((begin, *_, end),) = await until(
        lambda: [r for r in editor.progress_reports.values() if r and r[-1].kind == "end"]
    )
    assert (begin.kind, end.kind) == ("begin", "end")

    reindex = types.ExecuteCommandParams("memls.reindex", [{}])
    running = asyncio.ensure_future(
        editor.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, reindex, "slow")
    )
    await until(lambda: editor.statuses[-1]["state"] == "indexing")
    assert editor.statuses[-1]["total"] == 900
    assert await editor.symbols("topic7")
    assert not running.done()
    editor.cancel_request(types.CancelParams("slow"))
    with pytest.raises(JsonRpcException) as raised:
        await running
    assert raised.value.code == types.LSPErrorCodes.RequestCancelled
    assert await editor.found("topic7")


async def test_each_feature_can_be_turned_off_and_on_again(project, serve):
    editor = await serve(project.write(NOTES).root, options={"hover": {"enabled": False}})
    editor.open("b.md", "Nightowl nig")
    assert await editor.hover("b.md", "Night$0owl") is None
    assert len(await editor.symbols("rate")) > 1

    editor.configure({"hover": {"enabled": True}, "workspaceSymbols": {"code": False}})
    assert await editor.hover("b.md", "Night$0owl")
    assert await editor.complete("b.md", " nig$0")
    assert [symbol.container_name for symbol in await editor.symbols("rate")] == ["limit.md"]

    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams({"python": {}}))
    assert [symbol.container_name for symbol in await editor.symbols("rate")] == ["limit.md"]

    off = {"enabled": False}
    editor.set_configuration({"completion": off, "workspaceSymbols": off}, section="memls")
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def symbols_are_off():
        return not await editor.symbols("rate")

    await until(symbols_are_off)
    assert await editor.complete("b.md", " nig$0") == []

    editor.configure({"completion": {"enabled": "no"}})
    assert await editor.complete("b.md", " nig$0")
    assert [message.message for message in editor.messages] == [
        "memls: the setting memls.completion.enabled must be true or false, not 'no'"
    ]


async def test_folders_come_and_go(tmp_path, serve):
    one = Project(tmp_path / "one").write({".memls.toml": "", "sub/a.md": "# Rate limit\nOne."})
    two = Project(tmp_path / "two").write({"b.md": "# Rate limit\nTwo."})
    editor = await serve(one.root, one.root / "sub")
    assert await editor.found("rate") == ["sub/a.md#rate-limit"]  # One root, so one engine.

    change_folders(editor, added=[two.root])
    assert sorted(await editor.found("rate")) == ["b.md#rate-limit", "sub/a.md#rate-limit"]
    assert await editor.found("rate", workspace=two.root.as_uri()) == ["b.md#rate-limit"]
    assert (await editor.command("show", id="b.md#rate-limit"))["path"] == "b.md"
    for mistyped, meant in [("sub/aa.md", "sub/a.md"), ("b.md#rate-limt", "b.md#rate-limit")]:
        with pytest.raises(JsonRpcException, match=f"did you mean {meant}"):
            await editor.command("show", id=mistyped)
    assert len(await editor.symbols("rate")) == 2
    code = (two.root / "c.py").as_uri()
    editor.open(code, "rate_limit = 1")
    assert "Two." in (await editor.hover(code, "rate_$0limit")).contents.value
    with pytest.raises(JsonRpcException, match="several folders"):
        await editor.command("remember", text="Where?")

    change_folders(editor, removed=[one.root, two.root])
    assert await editor.found("rate") == ["sub/a.md#rate-limit"]
    change_folders(editor, removed=[one.root / "sub"])
    assert await editor.found("rate") == []


async def test_the_current_files_project_is_preferred(project, serve):
    for name in ("api", "web"):
        project.write({f"{name}/package.json": "{}", f"{name}/n.md": "Zeppelins."})
    editor = await serve(project.root)
    for name in ("web", "api"):
        editor.open(f"{name}/a.ts", "")
        assert (await editor.symbols("zeppelins"))[0].container_name == f"{name}/n.md"
        found = await editor.found("zeppelins", currentFile=editor.uri(f"{name}/a.ts"))
        assert found[0] == f"{name}/n.md"


async def test_with_no_workspace_the_personal_store_answers(home, serve):
    Project(home / "memls").write({"mine.md": "# Rate limit\nTen."})
    editor = await serve()
    assert editor.statuses[-1]["workspace"] is None
    editor.open("untitled:1", "rate_limit = 1", "python")
    assert "Ten." in (await editor.hover("untitled:1", "rate_$0limit")).contents.value
    assert await editor.found("rate") == ["@personal/mine.md#rate-limit"]


async def test_bad_settings_are_told_once_and_recovered_from(project, serve):
    project.write(NOTES | {".memls.toml": "exclude = ["})
    editor = await serve(project.root, wait=False)
    await until(lambda: editor.statuses)
    assert editor.statuses[-1]["state"] == "failed"
    with pytest.raises(JsonRpcException, match=r"\.memls\.toml"):
        await editor.found("rate")
    editor.open("a.py")
    assert await editor.hover("a.py", "rate_$0limit") is None
    assert await editor.symbols("rate") == []
    editor.save("a.py")
    await asyncio.sleep(0.1)

    project.write({".memls.toml": "exclude = ['a.py']"})
    await editor.ready()
    assert await editor.found("rate") == ["limit.md#rate-limit"]
    (told,) = editor.messages
    assert ".memls.toml" in told.message and "\n" not in told.message
