"""How much of a question a section speaks to, and in which passage."""

from collections.abc import Iterable
from typing import NamedTuple

from memls_engine.api.search import SearchRequest
from memls_engine.index.corpora import NOTES
from memls_engine.index.snapshot import Snapshot
from memls_engine.index.statistics import statistics
from memls_engine.recall import names, written_dates
from memls_engine.recall.gathering import Candidate, Match
from memls_engine.recall.passages import Piece
from memls_engine.recall.periods import MONTHS
from memls_engine.recall.question import Question
from memls_engine.search.occurrences import Finder
from memls_engine.search.query import Query
from memls_engine.search.scoring import Scorer
from memls_engine.search.searching import Plan, make_plan
from memls_engine.search.weights import SPELLING
from memls_engine.text.english import STOP_WORDS
from memls_engine.text.terms import (
    analyse,
    bigrams,
    compounds,
    indexed,
    is_unspaced,
    joined,
    split_identifier,
)

PASSAGE_CHARS = 400

# The part of its weight that a term earns:
SYNONYM = 0.6  # through a synonym,
FAR = 0.5  # in the section, but outside its best passage,
SLIGHT = 0.4  # or as a word of asking.

# A code is rare if no more passages have it than this many, or this share.
_RARE_COUNT, _RARE_SHARE = 5, 0.02

Strengths = dict[int, float]  # By the term's number in a wording, from 0 to 1.


class Evidence(NamedTuple):
    coverage: float = 0  # The share of the wording's weight that was found, from 0 to 1.
    found: float = 0  # How many words of its subject were found; weaker matches count in part.
    labelled: float = 0  # How many of them in the section's labels.
    terms: float = 0  # How many words its subject has.
    words: tuple[str, ...] = ()  # Those that were found.
    unknown_names: tuple[str, ...] = ()  # Names in the wording that no note has.
    missing_names: tuple[str, ...] = ()  # Names that say which one is meant, and that it lacks.
    is_out_of_context: bool = False  # It has one word, whose neighbour in the wording no note has.
    title_codes: tuple[str, ...] = ()  # The wording's rare codes and identifiers in its title.
    title_share: float = 0  # How much of the title is other words for one concept of the wording.
    similarity: float | None = None  # The cosine, with meaning search.
    passages: tuple[range, ...] = ()  # Of the section's pieces; the one that says most is first.


class Wording:
    """The question, a query of the caller's, or either rewritten through an alias."""

    def __init__(self, snapshot: Snapshot, plan: Plan, query: Query, question: Question) -> None:
        self._similarities = (
            plan.meaning.similarities(NOTES, query.wording) if plan.meaning else None
        )
        rarities = Scorer(snapshot, NOTES, query).rarities
        counted = [pair for pair in zip(query.terms, rarities, strict=True) if not pair[0].is_bonus]
        self.words = [term.word for term, _ in counted]
        self._finder = Finder([term for term, _ in counted])
        asking = question.asking_terms
        subject = {word for word in self.words if not asking.issuperset(analyse(word))}
        unknown = {term.word for term, rarity in counted if not any(rarity.counts.values())}
        # The record of a decision may never name what lost.
        subject = subject - (unknown & question.alternatives) or set(self.words)
        self._unknown_names = tuple(sorted(unknown & question.names & subject))
        self._unknown = unknown & subject
        self._names = question.names - question.alternatives if question.asks_for_a_fact else set()
        self._neighbours = [
            (first & subject, second & subject) for first, second in names.neighbours(query.text)
        ]
        counts = {t.word: r.counts[1] for t, r in zip(query.terms, rarities, strict=True)}
        most = max(_RARE_COUNT, _RARE_SHARE * statistics(snapshot, NOTES).passages)
        self._codes = [code for code in names.codes(query.text) if _count_of(code, counts) <= most]
        # Pairs of characters that no note has mostly straddle two words, and mean nothing.
        doubtful = set(filter(is_unspaced, unknown))
        self._weights = [
            rarity.idf * (1 if term.word in subject - doubtful else SLIGHT)
            for term, rarity in counted
        ]
        self._date = question.written_date
        shares = _shares_of_a_word(query.text)
        self._subject = {
            number: shares.get(word, 1) for number, word in enumerate(self.words) if word in subject
        }

    def weigh(self, candidate: Candidate, pieces: list[Piece], terms: list[str]) -> Evidence:
        """`terms` holds each piece's analysed text."""
        labelled = self._of_words(candidate.labels)
        by_piece = [self._strengths(text) for text in terms]
        for term in self._false_months(candidate):
            for strengths in (labelled, *by_piece):
                strengths.pop(term, None)
        passages = self._passages(pieces, by_piece, labelled)
        near = _strongest(by_piece[place] for place in passages[0]) if passages else {}
        far = {term: FAR * strength for term, strength in _strongest(by_piece).items()}
        found = _strongest([labelled, near, far, self._of_words(candidate.inherited)])
        # A word of asking counts only when it is found, and then above and below the line.
        possible = self._weight({**found, **dict.fromkeys(self._subject, 1)})
        words = tuple(self.words[term] for term in sorted(found))
        return Evidence(
            coverage=self._weight(found) / possible if possible else 0,
            found=self._count(found),
            labelled=self._count(labelled),
            terms=sum(self._subject.values()),
            words=words,
            unknown_names=self._unknown_names,
            missing_names=self._missing_names(set(words)),
            is_out_of_context=self._count(found) <= 1 and self._has_unknown_neighbour(set(words)),
            title_codes=tuple(c for c in self._codes if names.has_code(candidate.node.title, c)),
            title_share=self._title_share(candidate.node.title),
            similarity=self._similarity(candidate),
            passages=passages,
        )

    def _false_months(self, candidate: Candidate) -> list[int]:
        """The term for the month asked about, unless the section has it as a date."""
        if not self._date or "month" not in self._date.parts:
            return []
        if written_dates.has_month(f"{candidate.node.title}\n{candidate.text}", self._date):
            return []
        month = MONTHS[self._date.first.month - 1]
        return [term for term, word in enumerate(self.words) if word in (month, month[:3])]

    def _missing_names(self, found: set[str]) -> tuple[str, ...]:
        """A section with "version" and no "Python" is about the version of something else."""
        return tuple(
            " ".join(word for word in self.words if word in name)
            for name, thing in self._neighbours
            if name and name <= self._names and not name & found and thing & found
        )

    def _has_unknown_neighbour(self, found: set[str]) -> bool:
        return any(
            one & found and other and other <= self._unknown
            for pair in self._neighbours
            for one, other in (pair, pair[::-1])
        )

    def _title_share(self, title: str) -> float:
        """To someone who asks about parallel work, "Goroutine deadlock" says it twice."""
        terms = analyse(" ".join(w for w in split_identifier(title) if w not in STOP_WORDS))
        forms: dict[int, set[str]] = {}
        for position, term, _ in self._finder.find(" ".join(["", *terms])):
            if term in self._subject:
                forms.setdefault(term, set()).add(terms[position])
        most = max(map(len, forms.values()), default=0)
        return most / len(terms) if most > 1 else 0

    def _similarity(self, candidate: Candidate) -> float | None:
        if self._similarities is None or candidate.digest is None:
            return None
        return self._similarities.of(candidate.digest)

    def _of_words(self, matches: Iterable[Match]) -> Strengths:
        return _strongest(
            {self.words.index(match.word): 1 if match.is_exact else SYNONYM}
            for match in matches
            if match.word in self.words
        )

    def _strengths(self, terms: str) -> Strengths:
        found = self._finder.find(terms)
        return _strongest(
            {term: 1 if form.weight >= SPELLING else SYNONYM} for _, term, form in found
        )

    def _count(self, strengths: Strengths) -> float:
        return sum(share * strengths.get(term, 0) for term, share in self._subject.items())

    def _weight(self, strengths: Strengths) -> float:
        return sum(self._weights[term] * strengths[term] for term in sorted(strengths))

    def _passages(
        self, pieces: list[Piece], by_piece: list[Strengths], labelled: Strengths
    ) -> tuple[range, ...]:
        """Each run of pieces that starts with a match, by what it adds to the labels."""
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


def wordings(snapshot: Snapshot, question: Question, own_queries: Iterable[str]) -> list[Wording]:
    texts = [question.statement, *own_queries]
    plans = (
        make_plan(snapshot, SearchRequest(text, type="note"), corrects_spelling=False)
        for text in texts
    )
    return [Wording(snapshot, plan, query, question) for plan in plans for query in plan.queries]


def analysed(text: str, pieces: list[Piece]) -> list[str]:
    return [indexed(text[piece.start : piece.end]) for piece in pieces]


def _count_of(code: str, counts: dict[str, int]) -> int:
    """At most how many passages have it: no more than have its rarest part."""
    parts = split_identifier(code)
    return min((counts[word] for word in (*parts, joined(parts)) if word in counts), default=0)


def _shares_of_a_word(text: str) -> dict[str, float]:
    """`GitHub` is two terms but one word, as are two overlapping pairs of Chinese characters."""
    shares: dict[str, float] = {}
    for parts in compounds(text):
        if is_unspaced(parts[0]):
            shares |= dict.fromkeys(bigrams(parts[0]), 0.5)
        else:
            shares |= dict.fromkeys(parts, 1 / len(parts))
    return shares


def _strongest(all_strengths: Iterable[Strengths]) -> Strengths:
    best: Strengths = {}
    for strengths in all_strengths:
        for term, strength in strengths.items():
            if strength > best.get(term, 0):
                best[term] = strength
    return best
