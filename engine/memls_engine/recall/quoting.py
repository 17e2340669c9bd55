"""Stage 6: what to quote from a section, within a number of characters."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from memls_engine.recall.passages import Piece, border_before

GAP = "\n\n…\n\n"


class Quote(NamedTuple):
    text: str
    is_excerpt: bool


def whole(text: str, pieces: list[Piece]) -> Quote:
    """All of the section but its noise."""
    return Quote(_joined(text, pieces), False)


def excerpt(text: str, pieces: list[Piece], passages: tuple[range, ...], room: int) -> Quote:
    """The best passages that fit. A section that matched by its labels alone gives its start."""
    chosen: set[int] = set()
    spare = room + len(GAP)  # Nothing stands before the first piece.
    for passage in passages or [range(len(pieces))]:
        if not chosen.isdisjoint(passage):
            continue
        for place in chain(passage, _start_of_block(pieces, passage.start, chosen)):
            if (spare := spare - _cost(text, pieces, place)) < 0:
                break
            chosen.add(place)
        if spare < 0:
            break
    if not chosen:
        first = pieces[passages[0].start if passages else 0]
        end = min(first.end, border_before(text, first.start, first.start + room))
        return Quote(text[first.start : end].strip(), True)
    quoted = _joined(text, [pieces[place] for place in sorted(chosen)])
    return Quote(quoted, len(chosen) < len(pieces))


def _cost(text: str, pieces: list[Piece], place: int) -> int:
    """The most characters that a piece can add, with what stands before it."""
    piece = pieces[place]
    between = text[pieces[place - 1].end : piece.start] if place else ""
    return piece.end - piece.start + max(len(GAP), len(between) if between.isspace() else 0)


def _start_of_block(pieces: list[Piece], place: int, chosen: set[int]) -> Iterator[int]:
    """Backwards from a sentence to the start of its paragraph, which says who or what it is."""
    for earlier in reversed(range(place)):
        if earlier in chosen or pieces[earlier].block != pieces[place].block:
            return
        yield earlier


def _joined(text: str, pieces: list[Piece]) -> str:
    """Neighbours keep the space between them; anything left out between two is marked."""
    parts = []
    end = pieces[0].start
    for piece in pieces:
        between = text[end : piece.start]
        parts += [GAP if between.strip() else between, text[piece.start : piece.end]]
        end = piece.end
    return "".join(parts).strip("\n").rstrip()
