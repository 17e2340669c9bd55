"""One wording of the query against one corpus: scores on a common scale, and the cuts."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memls_engine.api.explain import Exclusion
from memls_engine.index.corpora import CODE, Corpus
from memls_engine.index.passages import Passage, Passages
from memls_engine.index.scope import Scope
from memls_engine.index.snapshot import Snapshot
from memls_engine.search.candidates import batches
from memls_engine.search.query import Query
from memls_engine.search.scoring import Evidence, Scorer

if TYPE_CHECKING:
    from memls_engine.search.semantic import Meaning

FLOOR_FROM_TERMS = 4
TAIL = 0.25

# Hits are ordered by these before their scores.
ORDINARY, HAS_WHOLE_QUERY, EXACT_NAME, LITERAL_NAME = range(4)

_DEMOTIONS = frozenset({"expired", "deprecated", "rejected"})


class Candidate(NamedTuple):
    passage: Passage
    round: Round
    evidence: Evidence
    similarity: float | None
    precedence: int
    score: float  # Scaled so that the round's best evidence is 1, then boosted.


class Round:
    def __init__(
        self,
        snapshot: Snapshot,
        corpus: Corpus,
        query: Query,
        scope: Scope,
        meaning: Meaning | None,
    ) -> None:
        self.corpus = corpus
        self.query = query
        self.scorer = Scorer(snapshot, corpus, query)
        self._snapshot = snapshot
        self._passages = Passages(snapshot, corpus, scope)
        self._batches = batches(self._passages, corpus, query, self.scorer.rarities)

        # The first batch sets the scale and the cuts, so they are the same on every page.
        passages = self._passages.load(next(self._batches))
        self._seen = {passage.slot for passage in passages}
        weighed = [(passage, self.scorer.evidence(passage)) for passage in passages]
        self._best_bm25 = max((evidence.bm25 for _, evidence in weighed), default=0) or 1.0
        self._has_floor = (
            query.is_plain
            and len(query.counted) >= FLOOR_FROM_TERMS
            and any(evidence.matched >= 2 for _, evidence in weighed)
        )
        self.first = [self._candidate(passage, evidence) for passage, evidence in weighed]
        standing = [one for one in self.first if not self._is_under_floor(one)]
        self._tail = TAIL * max((one.score for one in standing), default=0)

    def later_batches(self) -> Iterator[list[Candidate]]:
        for slots in self._batches:
            unseen = [slot for slot in slots if slot not in self._seen]
            yield [self.weigh(passage) for passage in self._passages.load(unseen)]

    def weigh(self, passage: Passage) -> Candidate:
        self._snapshot.check_cancelled()
        return self._candidate(passage, self.scorer.evidence(passage))

    def cut(self, candidate: Candidate) -> Exclusion | None:
        if self._is_under_floor(candidate):
            return "precision-floor"
        if candidate.precedence == ORDINARY and candidate.score < self._tail:
            return "tail-trim"
        return None

    def matches_among(self, passages: list[Passage], nodes: set[int]) -> list[Candidate]:
        """The candidates for these nodes, however late a batch would bring their passages."""
        own = [passage for passage in passages if not passage.replaces]
        if self.query.constraint:
            allowed = self._passages.matching([p.slot for p in own], self.query.constraint)
            own = [passage for passage in own if passage.slot in allowed]
        found = [candidate for candidate in self.first if candidate.passage.node in nodes]
        return found + list(filter(_has_own_match, map(self.weigh, own)))

    def _candidate(self, passage: Passage, evidence: Evidence) -> Candidate:
        precedence = self._precedence(passage, evidence)
        if precedence >= EXACT_NAME and not evidence.matches:  # `get user` for `getuser`.
            evidence = evidence._replace(bm25=self._best_bm25, confidence=1.0)
        score = evidence.bm25 / self._best_bm25 * math.prod(passage.boosts.values())
        return Candidate(passage, self, evidence, None, precedence, score)

    def _precedence(self, passage: Passage, evidence: Evidence) -> int:
        if not _DEMOTIONS.isdisjoint(passage.boosts):
            return ORDINARY
        if f" {self.query.name} " in f"{passage.marks} ":
            spelt_alike = f".{passage.title}".endswith(f".{self.query.text.strip()}")
            return LITERAL_NAME if self.corpus is CODE and spelt_alike else EXACT_NAME
        whole = evidence.matches.get(self.query.whole) if self.query.whole is not None else None
        return HAS_WHOLE_QUERY if whole and whole.fields != ["context"] else ORDINARY

    def _is_under_floor(self, candidate: Candidate) -> bool:
        evidence = candidate.evidence
        if not self._has_floor or evidence.matched >= 2 or candidate.precedence != ORDINARY:
            return False
        # The one word that says more than all the others together is enough.
        idfs = (self.scorer.rarities[number].idf for number in evidence.matches)
        return max(idfs, default=0) <= self.scorer.total_idf / 2


def _has_own_match(candidate: Candidate) -> bool:
    """A passage's context alone doesn't make it a hit."""
    matches = candidate.evidence.matches.values()
    return candidate.precedence != ORDINARY or any(m.fields != ["context"] for m in matches)
