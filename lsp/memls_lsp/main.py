"""`memls serve`: the language server on stdio."""

import gc
import json
import sys
from pathlib import Path
from typing import BinaryIO

from memls_lsp.folders import Folders
from memls_lsp.transport import read_message, take_stdio

STOP_WAIT_SECONDS = 5.0


def serve(folder: Path | None) -> int:
    """Serve until the client leaves. `folder` is the workspace if the client names none."""
    incoming, outgoing = take_stdio()
    # Requests share the interpreter, and by default one waits 5 ms each time it needs a turn.
    sys.setswitchinterval(0.001)
    folders = Folders(folder)
    try:
        first = read_message(incoming)
        if first is None:
            return 1
        _open_early(folders, first)
        return _run(folders, first, incoming, outgoing)
    except KeyboardInterrupt:
        return 1
    finally:
        folders.close(STOP_WAIT_SECONDS)


def _open_early(folders: Folders, first: bytes) -> None:
    """pygls takes longer to load than most workspaces take to index, so both run at once."""
    try:
        message = json.loads(first)
    except (ValueError, RecursionError):
        return  # The protocol reads it again, and answers with the error.
    if isinstance(message, dict) and message.get("method") == "initialize":
        folders.open_initial(message.get("params"))


def _run(folders: Folders, first: bytes, incoming: BinaryIO, outgoing: BinaryIO) -> int:
    gc.disable()  # Loading makes no garbage, only thousands of lasting objects.
    from memls_lsp.features import register_all
    from memls_lsp.server import MemlsServer

    server = MemlsServer(folders)
    register_all(server)
    gc.freeze()
    gc.enable()
    return server.run(first, incoming, outgoing)
