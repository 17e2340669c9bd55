"""The request and result of `search`."""

from dataclasses import dataclass
from typing import Literal

from memls_engine.api.common import Audience, Node, NodeType, require_range
from memls_engine.errors import UsageError

MAX_QUERY_CHARS = 10_000
MAX_LIMIT = 100

Tier = Literal["strong", "medium", "weak"]
Place = Literal["strong-exact", "strong-syn", "weak-exact", "weak-syn"]


@dataclass(frozen=True, slots=True)
class SearchRequest:
    query: str
    type: NodeType | None = None
    kind: str | None = None  # A note's kind, or a symbol's.
    tag: str | None = None
    path: str | None = None  # A glob.
    tests: Literal["include", "exclude", "only"] = "include"
    since: str | None = None  # A day, month or year (2025-03-01, 2025-03, 2025), or a span (30d).
    until: str | None = None  # Included, as is `since`. Code has no date, so both leave it out.
    project: str | None = None  # Preferred, not required.
    limit: int = 10
    cursor: str | None = None
    prefix: bool = False  # The last word may be unfinished.
    weak: bool = False  # Lift the precision floor and the tail trim.
    hidden: bool = False
    audience: Audience | None = None
    boundary: str | None = None

    def __post_init__(self) -> None:
        require_range("limit", self.limit, 1, MAX_LIMIT)
        if len(self.query) > MAX_QUERY_CHARS:
            raise UsageError(
                f"the query has {len(self.query):,} characters; the limit is {MAX_QUERY_CHARS:,}"
            )


@dataclass(frozen=True, slots=True)
class Hit(Node):
    snippet: str  # Plain text on one line.
    highlights: tuple[tuple[int, int], ...]  # Slices of `snippet`, in code points.
    score: float  # What the list is ordered by. Comparable within one answer only.
    confidence: float  # From 0 to 1, comparable across queries.
    tier: Tier
    matched: int  # How many of the query's `terms` matched.
    terms: int
    fields: tuple[str, ...]  # Those that matched.
    flags: tuple[str, ...]
    date: str | None  # YYYY-MM-DD; None for code.
    replaces: str | None  # The ID of the superseded note that matched in this one's place.


@dataclass(frozen=True, slots=True)
class Correction:
    """A word of the query that matched nothing, and the word searched for instead."""

    from_: str
    to: str


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: tuple[Hit, ...]
    next_cursor: str | None
    corrections: tuple[Correction, ...]
    notices: tuple[str, ...]  # Lines for the user, such as why meaning search was not used.
    stale: bool
