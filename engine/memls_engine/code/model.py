"""A parsed source file. Lines count from one; columns count code points from zero."""

from typing import NamedTuple


class Symbol(NamedTuple):
    name: str
    qualified_name: str  # Unique in its file: the part of the ID after `::`.
    kind: str  # function, method, class, interface, constant, ...
    parent: int | None  # Index into `SourceFile.symbols`.
    line: int
    end_line: int
    name_line: int
    name_column: int
    signature: str
    doc: str
    identifiers: str  # The distinct identifiers of the body, split by spaces.


class SourceFile(NamedTuple):
    language: str
    doc: str
    line_count: int
    symbols: tuple[Symbol, ...]
    error_line: int | None  # The first syntax error; the symbols are what could be recovered.
