"""Finding and reading the passages that a viewer may see and a scope admits."""

import heapq
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memls_engine.index import scope as sql
from memls_engine.index.corpora import NOTES, Corpus
from memls_engine.index.expressions import Expression
from memls_engine.index.scope import Scope
from memls_engine.index.slots import file_of, first_slot, last_slot
from memls_engine.index.snapshot import Snapshot

_JUDGED_AT_ONCE = 48

# The score, two IDs that break a tie alike in every build, and the slot.
_Judged = tuple[float, str, str, int]


class Passage(NamedTuple):
    slot: int
    node: int  # The node to show, as are `id`, `title` and `status`.
    id: str
    title: str
    status: str
    replaces: str | None  # Set when the text is a superseded note's, and the node its successor.
    start: int
    stop: int
    digest: int
    lengths: tuple[int, int, int]  # Of the title, the summary and the body, in terms.
    marks: str
    fields: tuple[str, ...]  # The analysed text of the columns after `marks`, then the context.
    boosts: dict[str, float]  # The preferences that apply.


class Passages:
    def __init__(self, snapshot: Snapshot, corpus: Corpus, scope: Scope) -> None:
        self._db = snapshot.db
        self._corpus = corpus
        self._joins = sql.joins(corpus, snapshot.viewer)
        self._condition = sql.condition(corpus, snapshot.viewer, scope)
        self._preferences = sql.preferences(corpus, scope)
        self._ceiling = sql.preference_ceiling(corpus, scope, "rowid")
        self._parameters = sql.bind(snapshot, scope)

    def best(self, ranked_by: Expression, within: Sequence[Expression]) -> Iterator[int]:
        """The slots of the admitted matches, best first by FTS5's own BM25 and the preferences.

        Only passages that also match each of `within` are scored. Policy and preferences cost as
        much as the scoring, so a match is judged only when it could be the next.
        """
        matches = self._scored(ranked_by, within)
        judged: list[_Judged] = []
        for start in range(0, len(matches), _JUDGED_AT_ONCE):
            stop = start + _JUDGED_AT_ONCE
            judged += self._judged({slot: bm25 for _, bm25, slot in matches[start:stop]})
            heapq.heapify(judged)
            best_possible = matches[stop][0] if stop < len(matches) else math.inf
            while judged and judged[0][0] < best_possible:
                yield heapq.heappop(judged)[-1]

    def _scored(
        self, ranked_by: Expression, within: Sequence[Expression]
    ) -> list[tuple[float, float, int]]:
        """Each match's best possible score, BM25 and slot, in order. FTS5's best is its lowest."""
        table = self._corpus.search_table
        # The plus keeps SQLite from running the whole match again for each listed row.
        narrowed = f" AND +rowid IN (SELECT rowid FROM {table} WHERE {table} MATCH ?)" * len(within)
        weights = ", ".join(map(str, self._corpus.rough_weights))
        rows = self._db.execute(
            f"""SELECT {self._ceiling}, bm25({table}, {weights}), rowid
                FROM {table} WHERE {table} MATCH ? {narrowed}""",
            (ranked_by, *within),
        )
        return sorted([(ceiling * bm25, bm25, slot) for ceiling, bm25, slot in rows])

    def _judged(self, bm25s: dict[int, float]) -> list[_Judged]:
        rows = self._db.execute(
            f"""SELECT {" * ".join(self._preferences.values()) or 1}, nodes.key,
                    coalesce({sql.replaced_id(self._corpus)}, ''), passages.slot
                FROM json_each(:slots) AS asked CROSS JOIN passages ON passages.slot = asked.value
                {self._joins} WHERE {self._condition}""",
            self._parameters | {"slots": json.dumps([*bm25s])},
        )
        return [(factor * bm25s[slot], key, replaced, slot) for factor, key, replaced, slot in rows]

    def matching(self, slots: Iterable[int], expression: Expression) -> set[int]:
        table = self._corpus.search_table
        rows = self._db.execute(
            f"""SELECT rowid FROM {table}
                WHERE {table} MATCH ? AND +rowid IN (SELECT value FROM json_each(?))""",
            (expression, json.dumps(list(slots))),
        )
        return {slot for (slot,) in rows}

    def load(self, slots: Iterable[int]) -> list[Passage]:
        """Those of the passages that are admitted, in the order asked for."""
        corpus = self._corpus
        columns = [f"terms.{column}" for column in (*corpus.columns, "context")]
        rows = self._db.execute(
            f"""SELECT passages.slot, nodes.slot, nodes.key, nodes.title,
                    {"notes.status" if corpus is NOTES else "'active'"}, {sql.replaced_id(corpus)},
                    passages.start, passages.stop, passages.digest,
                    passages.title_length, passages.summary_length, passages.body_length,
                    {", ".join([*columns, *self._preferences.values()])}
                FROM json_each(:slots) AS asked CROSS JOIN passages ON passages.slot = asked.value
                {self._joins} CROSS JOIN {corpus.terms_table} AS terms ON terms.slot = passages.slot
                WHERE {self._condition}""",
            self._parameters | {"slots": json.dumps(list(slots))},
        )
        end = 12 + len(columns)
        return [
            Passage._make((*row[:9], row[9:12], row[12], row[13:end], self._boosts(row[end:])))
            for row in rows
        ]

    def _boosts(self, factors: tuple[float, ...]) -> dict[str, float]:
        if factors.count(1) == len(factors):
            return {}
        named = zip(self._preferences, factors, strict=True)
        return {name: factor for name, factor in named if factor != 1}


def passages_of(snapshot: Snapshot, node: int) -> list[int]:
    """The slots of a node's passages; for the root of a note or a code file, of all in it."""
    first, last = first_slot(file_of(node)), last_slot(file_of(node))
    rows = snapshot.db.execute(
        "SELECT slot FROM passages WHERE slot BETWEEN ?1 AND ?2 AND (node = ?3 OR ?3 = ?1)",
        (first, last, node),
    )
    return [slot for (slot,) in rows]
