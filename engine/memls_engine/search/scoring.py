"""A passage's score and confidence for one query: BM25F, with a bonus for nearness."""

import math
from typing import NamedTuple

from memls_engine.api.explain import Place
from memls_engine.api.search import Tier
from memls_engine.index.corpora import NOTES, Corpus
from memls_engine.index.expressions import matching
from memls_engine.index.passages import Passage
from memls_engine.index.snapshot import Snapshot
from memls_engine.index.statistics import statistics
from memls_engine.search.occurrences import Finder
from memls_engine.search.query import Form, Query, Term

BASES: dict[Place, int] = {"strong-exact": 4, "strong-syn": 2, "weak-exact": 2, "weak-syn": 1}
STRONG_FROM = 0.55
MEDIUM_FROM = 0.15

_SATURATION = 1.2
_NEAR = 4  # Terms at most this far apart stand together.
_PROXIMITY = 0.3


class Field(NamedTuple):
    name: str
    weight: float
    is_strong: bool = False
    length: int | None = None  # Which of `Passage.lengths` is the field's.
    length_effect: float = 0.0  # BM25's b.


# In the order of `Passage.fields`.
NOTE_FIELDS = (
    Field("title", 4, is_strong=True, length=0, length_effect=0.5),
    Field("aliases", 4, is_strong=True),
    Field("facets", 2, is_strong=True),
    Field("description", 2, is_strong=True),
    Field("path", 1),
    Field("body", 1, length=2, length_effect=0.75),
    Field("context", 0.7),
)
CODE_FIELDS = (
    Field("name", 2, is_strong=True, length=0, length_effect=0.5),
    Field("qualified", 0.5),
    Field("signature", 0.5),
    Field("doc", 1.5, is_strong=True, length=1, length_effect=0.75),
    Field("path", 0.5),
    Field("body", 0.5, length=2, length_effect=0.5),
    Field("context", 0.3),
)


def fields_of(corpus: Corpus) -> tuple[Field, ...]:
    return NOTE_FIELDS if corpus is NOTES else CODE_FIELDS


class Rarity(NamedTuple):
    """How much a term says, by the passages that have it."""

    exact_count: int
    count: int  # With its synonyms.
    exact_idf: float
    synonym_idf: float
    idf: float  # For confidence, where an unknown word counts as the rarest.


class TermMatch:
    """What one term found in one passage."""

    __slots__ = ("base", "exact", "fields", "form", "is_strong", "score", "synonyms")

    def __init__(self, form: Form) -> None:
        self.form = form  # The form, and the strength of the field, that earned `base`.
        self.is_strong = False
        self.base = 0
        self.exact = 0.0  # Frequencies, weighted by field.
        self.synonyms: dict[float, float] = {}
        self.fields: list[str] = []
        self.score = 0.0

    @property
    def where(self) -> Place:
        if self.form.is_exact:
            return "strong-exact" if self.is_strong else "weak-exact"
        return "strong-syn" if self.is_strong else "weak-syn"


class Evidence(NamedTuple):
    matches: dict[int, TermMatch]  # By the term's number in the query.
    bm25: float
    confidence: float
    matched: int


def tier(confidence: float) -> Tier:
    if confidence >= STRONG_FROM:
        return "strong"
    return "medium" if confidence >= MEDIUM_FROM else "weak"


class Scorer:
    def __init__(self, snapshot: Snapshot, corpus: Corpus, query: Query) -> None:
        self._terms = query.terms
        self._fields = fields_of(corpus)
        self._finder = Finder(query.terms)
        self._statistics = statistics(snapshot, corpus)
        self.rarities = [self._rarity(snapshot, term) for term in query.terms]
        self._counted = {number for number, term in enumerate(query.terms) if not term.is_bonus}
        self.total_idf = sum(self.rarities[number].idf for number in sorted(self._counted))

    def _rarity(self, snapshot: Snapshot, term: Term) -> Rarity:
        known, total = self._statistics, self._statistics.passages
        exact_count = count = known.count(snapshot, matching(term.exact_patterns))
        if term.synonym_patterns:
            count = known.count(snapshot, matching(form.pattern for form in term.forms))
        idf = math.log(1 + total / max(1, count))
        return Rarity(exact_count, count, _idf(exact_count, total), _idf(count, total), idf)

    def evidence(self, passage: Passage) -> Evidence:
        matches: dict[int, TermMatch] = {}
        pairs: dict[tuple[int, int], float] = {}
        for field, text in zip(self._fields, passage.fields, strict=True):
            if text and (found := self._finder.find(text)):
                weight = self._weight(field, passage)
                _tally(found, field, weight, matches)
                self._tally_pairs(found, field.weight, pairs)
        earned = bm25 = 0.0
        for number, match in sorted(matches.items()):
            rarity = self.rarities[number]
            match.score = _term_score(match, rarity)
            bm25 += match.score
            if number in self._counted:
                earned += match.base * rarity.idf
        for (one, other), closeness in pairs.items():
            idf = min(self.rarities[one].exact_idf, self.rarities[other].exact_idf)
            bm25 += _PROXIMITY * idf * _saturated(closeness)
        confidence = earned / (BASES["strong-exact"] * self.total_idf) if earned else 0.0
        return Evidence(matches, bm25, confidence, len(self._counted.intersection(matches)))

    def _weight(self, field: Field, passage: Passage) -> float:
        if field.length is None:
            return field.weight
        relative_length = (
            passage.lengths[field.length] / self._statistics.mean_lengths[field.length]
        )
        return field.weight / (1 + field.length_effect * (relative_length - 1))

    def _tally_pairs(
        self, found: list[tuple[int, int, Form]], weight: float, pairs: dict[tuple[int, int], float]
    ) -> None:
        last_position, last_number = -_NEAR - 1, -1
        for position, number, form in found:
            if form.weight == 1 and number in self._counted:
                distance = position - last_position
                if 0 < distance <= _NEAR and number != last_number:
                    pair = (last_number, number) if last_number < number else (number, last_number)
                    pairs[pair] = pairs.get(pair, 0) + weight / distance
                last_position, last_number = position, number


def _tally(
    found: list[tuple[int, int, Form]], field: Field, weight: float, matches: dict[int, TermMatch]
) -> None:
    exact_base = BASES["strong-exact" if field.is_strong else "weak-exact"]
    synonym_base = BASES["strong-syn" if field.is_strong else "weak-syn"]
    for _, number, form in found:
        match = matches.get(number)
        if match is None:
            match = matches[number] = TermMatch(form)
        if form.weight == 1:
            match.exact += weight
            base = exact_base
        else:
            match.synonyms[form.weight] = match.synonyms.get(form.weight, 0) + weight
            base = synonym_base
        if base > match.base:
            match.base, match.form, match.is_strong = base, form, field.is_strong
        if field.name not in match.fields:
            match.fields.append(field.name)


def _term_score(match: TermMatch, rarity: Rarity) -> float:
    """The best of the word itself and its synonyms, so that many synonyms never outweigh it."""
    score = rarity.exact_idf * _saturated(match.exact)
    for weight, frequency in match.synonyms.items():
        score = max(score, weight * rarity.synonym_idf * _saturated(frequency + match.exact))
    return score


def _idf(count: int, total: int) -> float:
    return math.log(1 + (total - count + 0.5) / (count + 0.5))


def _saturated(frequency: float) -> float:
    return frequency * (_SATURATION + 1) / (frequency + _SATURATION)
