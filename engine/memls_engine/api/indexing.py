"""The request and result of `index`."""

from dataclasses import dataclass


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
