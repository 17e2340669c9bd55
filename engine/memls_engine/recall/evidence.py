"""How much of a question a section speaks to, and in which passage."""

from collections.abc import Iterable
from typing import NamedTuple

from memls_engine.api.search import SearchRequest
from memls_engine.index.corpora import NOTES
from memls_engine.index.snapshot import Snapshot
from memls_engine.recall.gathering import Candidate
from memls_engine.recall.passages import Piece
from memls_engine.search.occurrences import Finder
from memls_engine.search.query import Query
from memls_engine.search.scoring import Scorer
from memls_engine.search.searching import make_plan
from memls_engine.text.terms import analyse, indexed

PASSAGE_CHARS = 400

SYNONYM = 0.6  # What a term earns through a synonym,
FAR = 0.5  # and in the section but outside its best passage.
ASKING = 0.5

Strengths = dict[int, float]  # By the term's number in a wording, from 0 to 1.


class Evidence(NamedTuple):
    coverage: float  # The share of the wording's weight that was found, from 0 to 1.
    found: float  # How many terms of its subject were found; weaker matches count in part.
    labelled: float  # How many of them in the section's labels.
    terms: int  # How many terms its subject has.
    words: tuple[str, ...]  # Those that were found.
    passages: tuple[range, ...]  # Of the section's pieces; the one that says most comes first.


class Wording:
    """The question, a query of the caller's, or either rewritten through an alias."""

    def __init__(self, snapshot: Snapshot, query: Query, asking: frozenset[str]) -> None:
        rarities = Scorer(snapshot, NOTES, query).rarities
        counted = [number for number, term in enumerate(query.terms) if not term.is_bonus]
        terms = [query.terms[number] for number in counted]
        self.words = [term.word for term in terms]
        self._finder = Finder(terms)
        subject = {n for n, word in enumerate(self.words) if not asking.issuperset(analyse(word))}
        self._subject = subject or set(range(len(terms)))
        self._weights = [
            rarities[number].idf * (1 if place in self._subject else ASKING)
            for place, number in enumerate(counted)
        ]

    def weigh(self, candidate: Candidate, pieces: list[Piece], terms: list[str]) -> Evidence:
        """`terms` holds each piece's analysed text."""
        labelled = _strongest(
            {self.words.index(label.word): 1 if label.is_exact else SYNONYM}
            for label in candidate.labels
            if label.word in self.words
        )
        by_piece = [self._strengths(text) for text in terms]
        passages = self._passages(pieces, by_piece, labelled)
        near = _strongest(by_piece[place] for place in passages[0]) if passages else {}
        far = {term: FAR * strength for term, strength in _strongest(by_piece).items()}
        found = _strongest([labelled, near, far])
        # A word of asking counts only when it is found, and then above and below the line.
        possible = self._weight({**found, **dict.fromkeys(self._subject, 1)})
        return Evidence(
            coverage=self._weight(found) / possible if possible else 0,
            found=sum(found.get(term, 0) for term in self._subject),
            labelled=sum(labelled.get(term, 0) for term in self._subject),
            terms=len(self._subject),
            words=tuple(self.words[term] for term in sorted(found)),
            passages=passages,
        )

    def _strengths(self, terms: str) -> Strengths:
        found = self._finder.find(terms)
        return _strongest({term: 1 if form.weight > 0.5 else SYNONYM} for _, term, form in found)

    def _weight(self, strengths: Strengths) -> float:
        return sum(self._weights[term] * strengths[term] for term in sorted(strengths))

    def _passages(
        self, pieces: list[Piece], by_piece: list[Strengths], labelled: Strengths
    ) -> tuple[range, ...]:
        """Each run of neighbouring pieces that starts with a match, by what it adds to the labels."""
        weighed = []
        for first, piece in enumerate(pieces):
            if not by_piece[first]:
                continue
            stop = first + 1
            while stop < len(pieces) and pieces[stop].end - piece.start <= PASSAGE_CHARS:
                stop += 1
            own = _strongest(by_piece[first:stop])
            worth = self._weight(_strongest([own, labelled])), self._weight(own)
            weighed.append((*worth, self._weight(by_piece[first]), -first, range(first, stop)))
        return tuple(entry[-1] for entry in sorted(weighed, reverse=True))


def wordings(snapshot: Snapshot, texts: Iterable[str], asking: frozenset[str]) -> list[Wording]:
    plans = (make_plan(snapshot, SearchRequest(text), corrects_spelling=False) for text in texts)
    return [Wording(snapshot, query, asking) for plan in plans for query in plan.queries]


def analysed(text: str, pieces: list[Piece]) -> list[str]:
    return [indexed(text[piece.start : piece.end]) for piece in pieces]


def _strongest(all_strengths: Iterable[Strengths]) -> Strengths:
    best: Strengths = {}
    for strengths in all_strengths:
        for term, strength in strengths.items():
            if strength > best.get(term, 0):
                best[term] = strength
    return best
