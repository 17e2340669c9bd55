"""The operations by name, for front ends that receive a name and a JSON object."""

from importlib import import_module
from typing import Any

from memls_engine.api.wire import from_json
from memls_engine.errors import UsageError

# Operation -> the module of its request class. Named, not imported: a call needs only one.
_MODULES = {
    "alias": "capture",
    "check": "check",
    "confirm": "capture",
    "expand": "expand",
    "explain": "explain",
    "hook": "hook",
    "index": "indexing",
    "recall": "recall",
    "remember": "capture",
    "search": "search",
    "show": "show",
    "status": "status",
    "transcript": "transcript",
}
OPERATIONS = tuple(_MODULES)


def request_type(operation: str) -> type:
    if operation not in _MODULES:
        raise UsageError(f"unknown operation {operation!r}; there are: {', '.join(OPERATIONS)}")
    module = import_module(f"memls_engine.api.{_MODULES[operation]}")
    found: type = getattr(module, f"{operation.capitalize()}Request")
    return found


def parse_request(operation: str, arguments: object) -> Any:
    return from_json(request_type(operation), arguments)


def call(workspace: object, operation: str, arguments: object) -> Any:
    """Run the `Workspace` method of that name, and return its result dataclass."""
    request = parse_request(operation, arguments)
    return getattr(workspace, operation)(request)
