"""How much of a question a section speaks to, and in which passage."""

from collections.abc import Iterable
from typing import NamedTuple

from memls_engine.api.search import SearchRequest
from memls_engine.index.corpora import NOTES
from memls_engine.index.snapshot import Snapshot
from memls_engine.recall import names, touching
from memls_engine.recall.gathering import Candidate, Match
from memls_engine.recall.lookalikes import false_matches
from memls_engine.recall.passages import Piece
from memls_engine.recall.question import Question
from memls_engine.recall.vocabulary import Vocabulary
from memls_engine.search.occurrences import Finder
from memls_engine.search.query import Query
from memls_engine.search.searching import Plan, make_plan
from memls_engine.search.weights import SPELLING
from memls_engine.text.english import STOP_WORDS
from memls_engine.text.terms import (
    analyse,
    bigrams,
    compounds,
    indexed,
    is_unspaced,
    split_identifier,
)

PASSAGE_CHARS = 400

# The part of its weight that a term earns:
SYNONYM = 0.6  # through a synonym,
FAR = 0.5  # in the section, but outside its best passage,
SLIGHT = 0.4  # or as a word of asking.

_BEYOND_CHANCE = 3  # So many of a question's words seldom meet in a section by accident.

Strengths = dict[int, float]  # By the term's number in a wording, from 0 to 1.


class Evidence(NamedTuple):
    coverage: float = 0  # The share of the wording's weight that was found, from 0 to 1.
    found: float = 0  # How many words of its subject were found; weaker matches count in part.
    labelled: float = 0  # How many of them in the section's labels.
    terms: float = 0  # How many words its subject has.
    words: tuple[str, ...] = ()  # Those that were found.
    unknown_names: tuple[str, ...] = ()  # Names in the wording that no note has.
    likely_names: tuple[str, ...] = ()  # Other rare words that no note has, in a large store.
    missing_names: tuple[str, ...] = ()  # Names that say which one is meant, and that it lacks.
    is_out_of_context: bool = False  # It has one word, whose neighbour in the wording no note has.
    title_codes: tuple[str, ...] = ()  # The wording's rare codes and identifiers in its title.
    anchors: tuple[str, ...] = ()  # The wording's names for code that its note is anchored to.
    topics: tuple[str, ...] = ()  # What a task involves, and the section is about.
    lacked: tuple[str, ...] = ()  # The words that say most, if it has only those that say little.
    title_share: float = 0  # How much of the title is other words for one concept of the wording.
    similarity: float | None = None  # The cosine, with meaning search.
    passages: tuple[range, ...] = ()  # Of the section's pieces; the one that says most is first.


class Wording:
    """The question, a query of the caller's, or either rewritten through an alias."""

    def __init__(self, snapshot: Snapshot, plan: Plan, query: Query, question: Question) -> None:
        self._similarities = (
            plan.meaning.similarities(NOTES, query.wording) if plan.meaning else None
        )
        self._question = question
        self.words = [term.word for term in query.counted]
        self._finder = Finder(query.counted)
        vocabulary = Vocabulary(snapshot, query)
        unknown, asking = vocabulary.unknown, question.asking_terms
        subject = {word for word in self.words if not asking.issuperset(analyse(word))}
        # The record of a decision may never name what lost.
        subject -= unknown & question.alternatives
        # "Do we use make?" is all words of asking, and about the rarest.
        subject = subject or vocabulary.rarest(self.words)
        self._subject_words = subject
        self._unknown = unknown & subject
        self._unknown_names = tuple(sorted(self._unknown & question.names))
        likely = (vocabulary.likely_names() & subject).difference(self._unknown_names)
        self._likely_names = tuple(sorted(likely)) if len(subject) > 1 else ()
        self._is_wide = vocabulary.is_wide
        self._telling = set(filter(names.is_specific, subject)) - {question.action}
        self._names = question.names - question.alternatives if question.asks_for_a_fact else set()
        self._neighbours = [
            (first & subject, second & subject) for first, second in names.neighbours(query.text)
        ]
        self._codes = list(filter(vocabulary.is_rare, names.codes(query.text)))
        # A capital alone says too little in a question: "who is Peer Gynt?".
        involved = frozenset() if question.form == "question" else question.names
        root = snapshot.layout.root
        relative = query.text.replace(f"{root.as_posix()}/", "") if root else query.text
        self._references = names.references(relative, involved)
        self._topics = touching.topics(question, query.text, vocabulary.is_rare)
        # Pairs of characters that no note has mostly straddle two words, and mean nothing.
        doubtful = set(filter(is_unspaced, unknown))
        self._weights = [
            idf * (1 if word in subject - doubtful else SLIGHT)
            for word, idf in zip(self.words, vocabulary.idfs, strict=True)
        ]
        shares = _shares_of_a_word(query.text)
        self._subject = {
            number: shares.get(word, 1) for number, word in enumerate(self.words) if word in subject
        }

    def weigh(self, candidate: Candidate, pieces: list[Piece], terms: list[str]) -> Evidence:
        """`terms` holds each piece's analysed text."""
        labelled = self._of_words(candidate.labels)
        by_piece = [self._strengths(text) for text in terms]
        for word in false_matches(candidate, self._question).intersection(self.words):
            for strengths in (labelled, *by_piece):
                strengths.pop(self.words.index(word), None)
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
            likely_names=self._likely_names if self._count(found) < _BEYOND_CHANCE else (),
            anchors=self._anchors(candidate, set(words)),
            topics=touching.touched(candidate, self._topics),
            lacked=self._lacked(set(words), candidate.node.title),
            missing_names=self._missing_names(set(words)),
            is_out_of_context=self._count(found) <= 1 and self._has_unknown_neighbour(set(words)),
            title_codes=tuple(c for c in self._codes if names.has_code(candidate.node.title, c)),
            title_share=self._title_share(candidate.node.title),
            similarity=self._similarity(candidate),
            passages=passages,
        )

    def _anchors(self, candidate: Candidate, found: set[str]) -> tuple[str, ...]:
        """Not every note on a file says who owns it: a question of fact needs a word besides."""
        named = touching.anchored(candidate, self._references)
        if not (named and self._question.asks_for_a_fact):
            return named
        rest = self._subject_words.difference(split_identifier(" ".join(named)))
        return () if rest and not rest & found else named

    def _lacked(self, found: set[str], title: str) -> tuple[str, ...]:
        """Among many notes everyday words meet by chance. Among any, so does a question's verb."""
        asked = self._question
        has_only_the_verb = (
            asked.acts_on_a_name
            and found & self._subject_words == {asked.action}
            and not _is_titled_only(title, asked.action or "")
        )
        is_chance = has_only_the_verb or (self._is_wide and len(found) < _BEYOND_CHANCE)
        if not is_chance or found & self._telling:
            return ()
        return tuple(word for word in self.words if word in self._telling)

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


def _is_titled_only(title: str, verb: str) -> bool:
    """As "How to deploy" is, and so about all deploying. "Configure the linter" has an object."""
    is_one_word = len(set(split_identifier(title)) - STOP_WORDS) == 1
    return is_one_word and set(analyse(verb)) <= set(analyse(title))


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
