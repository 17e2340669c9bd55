"""Results as compact text, the same for a terminal and for an agent."""

from importlib import import_module
from typing import Any

from memls_cli.style import Style
from memls_engine.operations import Workspace

_INCOMPLETE = "the index is still incomplete, so this answer may be out of date"
BUSY = "another process is updating the index, so this answer may be out of date"

# Command -> its module here. Named, not imported: a call needs only one.
_MODULES = {
    "alias": "reports",
    "check": "reports",
    "confirm": "reports",
    "expand": "graph",
    "explain": "explain",
    "hook": "hook",
    "index": "reports",
    "recall": "recall",
    "remember": "reports",
    "search": "search",
    "show": "graph",
    "status": "status",
    "transcript": "recall",
}


def render(command: str, request: Any, result: Any, style: Style) -> str:
    """Each command has a function of its name, which yields the lines."""
    module = import_module(f"{__name__}.{_MODULES[command]}")
    return "\n".join(getattr(module, command)(request, result, style))


def warnings(workspace: Workspace, result: Any, behind: str | None) -> list[str]:
    """What the reader should know beside the result. `status` shows its own."""
    lines = [*workspace.notices, *getattr(result, "notices", ())]
    if behind or getattr(result, "stale", False):
        lines.append(behind or _INCOMPLETE)
    return [line for line in dict.fromkeys(lines) if line not in getattr(result, "warnings", ())]
