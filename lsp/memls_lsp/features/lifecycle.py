"""`initialize`, the workspace folders, and leaving with the client."""

import asyncio
import os
import sys
from contextlib import suppress

from lsprotocol import types

from memls_lsp import convert
from memls_lsp.server import MemlsServer

RETRY_SECONDS = 2.0


def register(server: MemlsServer) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        _leave_with(server, server.process_id)
        server.spawn(_retry_failures(server))
        server.start()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {convert.file_of(folder.uri) for folder in params.event.removed}
        added = (convert.file_of(folder.uri) for folder in params.event.added)
        kept = [folder for folder in server.folders.wanted if folder not in removed]
        server.folders.open([*kept, *filter(None, added)])
        server.spawn(_retry_failures(server))
        server.announce_change()

    @server.feature(types.EXIT)
    def leave(_: None) -> None:
        server.leave()


async def _retry_failures(server: MemlsServer) -> None:
    """A folder that could not be opened has no watcher to tell when its settings are mended."""
    wanted = server.folders.wanted
    while server.folders.failures:
        await asyncio.sleep(RETRY_SECONDS)
        if server.folders.wanted != wanted:
            return  # A newer task looks after the new folders.
        server.folders.open(wanted)


def _leave_with(server: MemlsServer, process_id: int | None) -> None:
    """The end of stdin is the usual sign, but a dead client's children can hold the pipe open."""
    if sys.platform == "linux" and process_id:
        # The process is not to be found when the server runs in a container.
        with suppress(OSError):
            asyncio.get_running_loop().add_reader(os.pidfd_open(process_id), server.leave)
