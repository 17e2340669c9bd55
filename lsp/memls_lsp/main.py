"""`memls serve`: the language server on stdio."""

import gc
import json
import os
import sys
import threading
from pathlib import Path
from typing import BinaryIO

from memls_lsp.folders import Folders
from memls_lsp.transport import read_message, take_stdio

STOP_WAIT_SECONDS = 5.0
_M_ARENA_MAX = -8


def serve(folder: Path | None) -> int:
    """Serve until the client leaves. `folder` is the workspace if the client names none."""
    incoming, outgoing = take_stdio()
    # Requests share the interpreter, and by default one waits 5 ms each time it needs a turn.
    sys.setswitchinterval(0.001)
    _use_one_heap()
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
        # Python waits for worker threads at exit, and one may be stuck on a dead network disk.
        last_resort = threading.Timer(2 * STOP_WAIT_SECONDS, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()
        folders.close(STOP_WAIT_SECONDS)


def _use_one_heap() -> None:
    """glibc gives each thread a heap, and each one grows to fit the largest request it has met."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none, nor the need.
            mallopt(_M_ARENA_MAX, 1)


def _open_early(folders: Folders, first: bytes) -> None:
    """pygls takes longer to load than most workspaces take to index, so both run at once."""
    try:
        message = json.loads(first)
    except (ValueError, RecursionError):
        return  # The protocol reads it again, and answers with the error.
    if isinstance(message, dict) and message.get("method") == "initialize":
        folders.open_initial(message.get("params"))


def _run(folders: Folders, first: bytes, incoming: BinaryIO, outgoing: BinaryIO) -> int:
    from memls_lsp.lazy_types import import_lsprotocol

    import_lsprotocol()
    from memls_lsp.features import register_all
    from memls_lsp.server import MemlsServer

    server = MemlsServer(folders)
    register_all(server)
    gc.freeze()  # What was loaded stays, so no collection during a request need look at it.
    return server.run(first, incoming, outgoing)
