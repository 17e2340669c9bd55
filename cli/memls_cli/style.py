"""How text reaches a reader: colour, paths that open from here, and no control characters."""

import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from memls_cli.escaping import block, inline
from memls_engine.api.common import Node
from memls_engine.api.wire import json_key
from memls_engine.errors import MemlsError
from memls_engine.workspace.layout import Layout

_COLOURS = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "cyan": "36",
    "match": "1;33",
}
_INDENT = "   "


class Style(NamedTuple):
    """Every method takes raw text and gives text that is safe to print."""

    layout: Layout
    colour: bool = False
    width: int | None = None  # Of the terminal; None leaves long lines whole.
    here: Path | None = None  # Paths are shown from this folder; None keeps the index's paths.
    agent: bool = False  # Advice names a tool's keys, not a command's flags.

    def paint(self, text: object, colour: str | None = None) -> str:
        shown = inline(str(text))
        if self.colour and colour and shown:
            return f"\x1b[{_COLOURS[colour]}m{shown}\x1b[0m"
        return shown

    def file(self, path: str) -> str:
        """An index path as the user would type it. Not yet safe to print."""
        if self.here is None:
            return path
        try:
            located = self.layout.locate(path)
        except MemlsError:  # Its store was turned off since.
            return path
        root = self.layout.root
        if located.is_relative_to(self.here) or (
            root and located.is_relative_to(root) and self.here.is_relative_to(root)
        ):
            return os.path.relpath(located, self.here)
        return str(located)

    def place(self, path: str, line: int | None = None) -> str:
        return self.paint(self.file(path) + (f":{line}" if line else ""), "cyan")

    def citation(self, node: Node, line: int, replaces: str | None = None) -> str:
        """Where to click, and the ID for other commands unless the path already says it."""
        if self.agent:
            shown = self.paint(f"{node.id} line {line}")
        else:
            same = node.id == self.file(node.path)
            shown = self.place(node.path, line) + (
                "" if same else f"  {self.paint(node.id, 'dim')}"
            )
        return shown + (self.paint(f"  replaces {replaces}", "dim") if replaces else "")

    def flag(self, name: str, value: object = None) -> str:
        """How this reader passes an option, for advice such as "more with --offset 50"."""
        if self.agent:
            return f"{json_key(name.replace('-', '_'))}={'true' if value is None else value}"
        return f"--{name}" if value is None else f"--{name} {value}"

    def quote(self, text: str, indent: str = _INDENT) -> list[str]:
        """Several lines of a note, with their breaks kept."""
        return [f"{indent}{line}".rstrip() for line in block(text).strip("\n").split("\n")]

    def snippet(self, text: str, highlights: Iterable[Sequence[int]]) -> list[str]:
        """One paragraph with its matches marked, wrapped to the terminal."""
        # One space for one character, so that the highlights stay in place.
        text = text.replace("\n", " ").replace("\t", " ")
        marked = {place for start, end in highlights for place in range(start, end)}
        room = max(20, self.width - len(_INDENT)) if self.width else None
        return [_INDENT + self._marked(text, line, marked) for line in _wrapped(text, room)]

    def _marked(self, text: str, line: range, marked: set[int]) -> str:
        return "".join(
            self.paint("".join(text[place] for place in run), "match" if is_match else None)
            for is_match, run in groupby(line, marked.__contains__)
        )


def cells(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _wrapped(text: str, room: int | None) -> list[range]:
    """The positions on each line: broken at a space, or anywhere in text that has none."""
    lines = []
    start = used = 0
    for place, character in enumerate(text if room else ""):
        used += cells(character)
        if room and used > room:
            space = text.rfind(" ", start, place + 1)
            at_space = space > start + room // 3
            lines.append(range(start, space if at_space else place))
            start = space + 1 if at_space else place
            used = cells(text[start : place + 1])
    return [*lines, range(start, len(text))] if text[start:].strip() else lines


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def moment(time: str) -> str:
    """An ISO 8601 local time, to the second and without its offset."""
    return time[:19].replace("T", " ")
