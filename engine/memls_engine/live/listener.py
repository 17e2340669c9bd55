"""How background work reports to its server."""

import traceback
from typing import Protocol

from memls_engine.api.progress import Progress
from memls_engine.errors import MemlsError


class Listener(Protocol):
    """Called on background threads."""

    def progress(self, progress: Progress) -> None: ...

    def settled(self, error: str | None) -> None:
        """A sync ended that was the first, changed an answer, showed progress or failed."""

    def names_changed(self) -> None:
        """A file came or went. A link or an anchor may name it, though the index has no row."""

    def message(self, text: str) -> None: ...


def describe(error: Exception) -> str:
    """One line for the user. A fault of ours also leaves its traceback in the log."""
    if isinstance(error, MemlsError):
        return str(error)
    traceback.print_exception(error)
    return f"indexing failed: {error!r}"
