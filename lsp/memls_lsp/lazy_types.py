"""Importing lsprotocol so that each of its classes is generated when it is first used.

attrs compiles several methods for each of more than 500 classes, and copies the module's
namespace for every one. That would be most of the server's start-up time and a fifth of its
memory, though a session meets about one class in five.
"""

import threading
import typing
from importlib import import_module
from typing import Any

import attrs

_define = attrs.define
_pending: set[type] = set()
_finishing = threading.RLock()


def import_lsprotocol() -> None:
    """Call this before anything imports pygls. Afterwards the classes behave as they always do."""
    library: Any = attrs
    library.define = _deferred
    try:
        import_module("lsprotocol.types")
    finally:
        library.define = _define
    if _pending:
        # Or the first converter would resolve, and so generate, all of them.
        hooks: Any = import_module("lsprotocol._hooks")
        hooks._resolved_forward_references = True


class _FieldsOnDemand:
    """Stands in for a class's fields, which attrs and cattrs read before anything else."""

    def __get__(self, instance: object, cls: Any) -> object:
        _finish(cls)
        return cls.__attrs_attrs__


def _init_on_demand(self: Any, *arguments: object, **named: object) -> None:
    _finish(type(self))
    self.__init__(*arguments, **named)


def _deferred(cls: Any) -> Any:
    cls.__attrs_attrs__, cls.__init__ = _FieldsOnDemand(), _init_on_demand
    _pending.add(cls)
    return cls


def _finish(cls: Any) -> None:
    with _finishing:
        if cls not in _pending:
            return
        module = cls.__module__
        cls.__annotations__ = typing.get_type_hints(cls, import_module(module).ALL_TYPES_MAP, {})
        cls.__module__ = "lsprotocol"  # attrs copies this namespace, and the package's is empty.
        _define(cls, slots=False, init=True)  # Without slots, the class is changed in place.
        cls.__module__ = module
        _pending.remove(cls)
