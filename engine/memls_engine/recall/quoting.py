"""Stage 6: what to quote from a section, within a number of characters."""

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
    for passage in passages[: room // 50] or [range(len(pieces))]:
        if not chosen.isdisjoint(passage):
            continue
        before = len(chosen)
        for place in [*passage, *_start_of_block(pieces, passage.start)]:
            if len(_joined(text, [pieces[p] for p in sorted(chosen | {place})])) > room:
                break
            chosen.add(place)
        if len(chosen) == before:
            break
    if not chosen:
        first = pieces[passages[0].start if passages else 0]
        end = border_before(text, first.start, first.start + room)
        return Quote(text[first.start : end].strip(), True)
    quoted = _joined(text, [pieces[place] for place in sorted(chosen)])
    return Quote(quoted, len(chosen) < len(pieces))


def _start_of_block(pieces: list[Piece], place: int) -> range:
    """Backwards from a sentence to the start of its paragraph, which says who or what it is."""
    start = place
    while start and pieces[start - 1].block == pieces[place].block:
        start -= 1
    return range(place - 1, start - 1, -1)


def _joined(text: str, pieces: list[Piece]) -> str:
    """Neighbours keep the space between them; anything left out between two is marked."""
    parts = []
    end = pieces[0].start
    for piece in pieces:
        between = text[end : piece.start]
        parts += [GAP if between.strip() else between, text[piece.start : piece.end]]
        end = piece.end
    return "".join(parts).strip("\n").rstrip()
