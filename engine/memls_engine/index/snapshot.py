"""One consistent state of the index, as one viewer may see it."""

import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from memls_engine.errors import CancelledError
from memls_engine.index.policy import Viewer
from memls_engine.workspace.layout import Layout

Value = TypeVar("Value")


class Snapshot(NamedTuple):
    db: sqlite3.Connection  # In a read transaction. Only the index package uses it.
    layout: Layout
    viewer: Viewer
    generation: int  # Grows with every commit that changes an answer.
    stale: bool  # A writer is at work, so the files may be ahead of the index.
    cancelled: Callable[[], bool]
    memos: dict[Any, Any]

    def memo(self, key: object, compute: Callable[[], Value]) -> Value:
        """Compute once a generation. The keys must be few, and name any viewer that matters."""
        if key not in self.memos:
            self.memos[key] = compute()
        return cast(Value, self.memos[key])

    def unasked(self) -> "Snapshot":
        """The same state for hover, lens and recall."""
        return self._replace(viewer=self.viewer._replace(unasked=True, hidden=False))

    def check_cancelled(self) -> None:
        """SQL is interrupted by itself; long loops in Python call this."""
        if self.cancelled():
            raise CancelledError("the request was cancelled")
