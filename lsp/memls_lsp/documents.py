"""The text of an editor's buffer, and positions in it.

pygls's own documents are not used: they break lines at U+2028 and form feeds, which the
protocol does not, and they change under a worker thread that is still reading them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from memls_lsp import convert

_LINE_END = re.compile(r"\r\n?")
_HALF_PAIR = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    """One version of a text. The engine's lines count from one, its columns in code points."""

    uri: str
    file: Path | None
    lines: Sequence[str]  # Without their ends.
    encoding: str  # In which the client counts columns.
    newline: str = "\n"  # What the buffer ends its lines with, for the text of an edit.
    language_id: str = ""
    version: int | None = None  # None when it was read from disk.
    just_saved: bool = False  # The client has saved it, and not changed it since.

    @classmethod
    def of(
        cls, uri: str, text: str, encoding: str, language_id: str = "", version: int | None = None
    ) -> "Document":
        newline = "\r\n" if "\r\n" in text else "\n"
        file = convert.file_of(uri)
        return cls(uri, file, _split(text), encoding, newline, language_id, version)

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end. It is one object a version, so caches can key on it."""
        return "\n".join(self.lines)

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> "Document":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return self.of(self.uri, change.text, self.encoding, self.language_id, version)
        (first, start), (last, end) = sorted(
            map(self.place, (change.range.start, change.range.end))
        )
        middle = _split(self.lines[first - 1][:start] + change.text + self.lines[last - 1][end:])
        lines = [*self.lines[: first - 1], *middle, *self.lines[last:]]
        return replace(self, lines=lines, version=version, just_saved=False)

    def reads_as(self, text: str) -> bool:
        """Editors differ on whether a byte order mark and the last line end are in a buffer."""
        return self.text.removeprefix("\ufeff").rstrip("\n") == text.rstrip("\n")

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line and column of a client's position. One past the end is the end."""
        if position.line >= len(self.lines):
            return len(self.lines), len(self.lines[-1])
        line = self.lines[position.line]
        return position.line + 1, convert.column_of(line, position.character, self.encoding)

    def position(self, line: int, column: int = 0) -> types.Position:
        before = self.lines[line - 1][:column] if 0 < line <= len(self.lines) else ""
        return types.Position(max(line - 1, 0), convert.units_of(before, self.encoding))

    def range(self, line: int, column: int, end_line: int, end_column: int) -> types.Range:
        """The client's range for an engine span: `document.range(*span)`."""
        return types.Range(self.position(line, column), self.position(end_line, end_column))

    def line_range(self, line: int) -> types.Range:
        length = len(self.lines[line - 1]) if 0 < line <= len(self.lines) else 0
        return self.range(line, 0, line, length)


def line_location(uri: str, line: int) -> types.Location:
    """The start of a line, which is the same in every encoding and so needs no text."""
    start = types.Position(max(line - 1, 0), 0)
    return types.Location(uri, types.Range(start, start))


def _split(text: str) -> list[str]:
    if not text.isascii():
        text = _HALF_PAIR.sub("\ufffd", text)  # Legal in JSON, but parsers and SQLite refuse it.
    return _LINE_END.sub("\n", text).split("\n")
