"""Columns that line up, with wide characters and colours too."""

from collections.abc import Iterator, Sequence

from memls_cli.escaping import inline
from memls_cli.style import Style, cells

Cell = str | tuple[str, str | None]  # Raw text, alone or with its colour.


def table(rows: Sequence[Sequence[Cell]], style: Style, indent: str = "") -> Iterator[str]:
    """Nothing is cut, so that IDs and paths can be copied. Empty columns take no room."""
    pairs = [[(cell, None) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cells(inline(text)) for text, _ in column) for column in zip(*pairs, strict=True)]
    for row in pairs:
        shown = [
            style.paint(text, colour) + " " * (width - cells(inline(text)))
            for (text, colour), width in zip(row, widths, strict=True)
            if width
        ]
        yield (indent + "  ".join(shown)).rstrip()


def heading(*names: str) -> list[Cell]:
    return [(name, "dim") for name in names]
