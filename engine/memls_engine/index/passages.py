"""Finding and reading the passages that a viewer may see and a scope admits."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memls_engine.index import scope as sql
from memls_engine.index.corpora import NOTES, Corpus
from memls_engine.index.expressions import Expression
from memls_engine.index.scope import Scope
from memls_engine.index.slots import file_of, first_slot, last_slot
from memls_engine.index.snapshot import Snapshot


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
        self._parameters = sql.bind(snapshot, scope)

    def best(self, ranked_by: Expression, within: Sequence[Expression], limit: int) -> list[int]:
        """The slots of the best matches by FTS5's own BM25 and the preferences.

        Only passages that also match each of `within` are scored.
        """
        table = self._corpus.search_table
        # The plus keeps SQLite from running the whole match again for each listed row.
        narrowed = "".join(
            f" AND +{table}.rowid IN (SELECT rowid FROM {table} WHERE {table} MATCH :within{n})"
            for n in range(len(within))
        )
        weights = ", ".join(map(str, self._corpus.rough_weights))
        score = " * ".join([f"bm25({table}, {weights})", *self._preferences.values()])
        rows = self._db.execute(
            f"""SELECT passages.slot
                FROM {table} CROSS JOIN passages ON passages.slot = {table}.rowid {self._joins}
                WHERE {table} MATCH :ranked_by {narrowed} AND {self._condition}
                ORDER BY {score}, nodes.key, {sql.replaced_id(self._corpus)}, passages.slot
                LIMIT :limit""",
            self._parameters
            | {"ranked_by": ranked_by, "limit": limit}
            | {f"within{number}": expression for number, expression in enumerate(within)},
        )
        return [slot for (slot,) in rows]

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
