"""The symbols of a buffer, saved or not, and what the name under the cursor stands for."""

from functools import lru_cache
from typing import Literal, NamedTuple

from memls_engine.code.context import buffer_syntax
from memls_engine.code.describing import Describer
from memls_engine.code.model import Symbol, symbol_id
from memls_engine.code.outline import Outline
from memls_engine.index.snapshot import Snapshot
from memls_engine.workspace.languages import language_of


class Referent(NamedTuple):
    id: str | None
    status: Literal["symbol", "external", "local", "unknown"]


@lru_cache(maxsize=2)
def buffer_symbols(path: str, text: str) -> tuple[Symbol, ...]:
    if language_of(path) is None:
        return ()
    syntax = buffer_syntax(path, text)
    return Describer(syntax, Outline(syntax)).symbols()


def enclosing_symbol(path: str, text: str, line: int, column: int) -> str | None:
    around = [s for s in buffer_symbols(path, text) if s.line <= line <= s.end_line]
    return symbol_id(path, around[-1].qualified_name) if around else None


def symbol_at(snapshot: Snapshot, path: str, text: str, line: int, column: int) -> Referent:
    for s in buffer_symbols(path, text):
        if s.name_line == line and 0 <= column - s.name_column <= len(s.name):
            return Referent(symbol_id(path, s.qualified_name), "symbol")
    return Referent(None, "unknown")
