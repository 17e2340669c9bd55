"""The memls engine. Start at `Workspace`; its requests and results are in `memls_engine.api`."""

from typing import TYPE_CHECKING

from memls_engine.errors import MemlsError, UsageError
from memls_engine.version import VERSION

if TYPE_CHECKING:
    from memls_engine.operations import Workspace

__all__ = ["VERSION", "MemlsError", "UsageError", "Workspace"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a process that only parses doesn't pay for the rest.
    if name == "Workspace":
        from memls_engine.operations import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
