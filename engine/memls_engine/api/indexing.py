"""The request and result of `index`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class IndexRequest:
    fresh: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class IndexResult:
    files: int
    added: int
    changed: int
    removed: int
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...] = ()


class Progress(NamedTuple):
    stage: Literal["files", "graph", "vectors"]
    done: int
    total: int


OnProgress = Callable[[Progress], None]
