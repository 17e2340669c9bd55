"""FTS5 match expressions. Every term is quoted here, so no user text is ever FTS5 syntax."""

from collections.abc import Iterable
from typing import NamedTuple, NewType

Expression = NewType("Expression", str)


class Pattern(NamedTuple):
    """Terms that follow each other."""

    terms: tuple[str, ...]
    prefix: bool = False  # The last term need only start this way.


def matching(patterns: Iterable[Pattern]) -> Expression:
    """Any of the patterns. With none, the empty phrase, which matches nothing."""
    return any_of([_quoted(pattern) for pattern in dict.fromkeys(patterns)] or [Expression('""')])


def any_of(parts: Iterable[Expression]) -> Expression:
    return _joined(" OR ", parts)


def all_of(parts: Iterable[Expression]) -> Expression:
    return _joined(" AND ", parts)


def without(wanted: Expression, unwanted: Expression) -> Expression:
    return _joined(" NOT ", [wanted, unwanted])


def in_columns(columns: Iterable[str], part: Expression) -> Expression:
    return Expression(f"({{{' '.join(columns)}}} : {part})")


def _quoted(pattern: Pattern) -> Expression:
    text = " ".join(pattern.terms).replace('"', '""')
    return Expression(f'"{text}"*' if pattern.prefix else f'"{text}"')


def _joined(operator: str, parts: Iterable[Expression]) -> Expression:
    listed = list(parts)
    return listed[0] if len(listed) == 1 else Expression(f"({operator.join(listed)})")
