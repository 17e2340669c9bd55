"""The numbers that ranking was tuned to. docs/ranking.md has the figures."""

from typing import NamedTuple

from memls_engine.index.corpora import NOTES, Corpus

SYNONYM = 0.5
SPELLING = 0.9  # The same word, shortened or run together with its neighbour.
WHOLE_WORD = 0.4  # For `max_retries` as a whole, on top of its parts.

NEAR = 4  # Terms at most this far apart stand together.
NEARNESS = 0.25
# A long text gets a bonus for its best stretch of this many terms, in full from `LONG_TEXT` on.
WINDOW = 40
BEST_WINDOW = 0.4
SHORT_TEXT, LONG_TEXT = 200, 600


class Field(NamedTuple):
    name: str
    weight: float
    is_strong: bool = False
    length: int | None = None  # Which of `Passage.lengths` is the field's.
    length_effect: float = 0.0  # BM25's b.


class Weights(NamedTuple):
    fields: tuple[Field, ...]  # In the order of `Passage.fields`.
    saturation: float  # BM25's k1.
    title_coverage: float  # For a title that says nothing but what the query does.
    meaning: float  # The model's share of a score, with meaning search.


_NOTES = Weights(
    fields=(
        Field("title", 4, is_strong=True, length=0, length_effect=0.8),
        Field("aliases", 4, is_strong=True),
        Field("facets", 3, is_strong=True),
        Field("description", 2, is_strong=True),
        Field("path", 1.5),
        Field("body", 1, length=2, length_effect=0.9),
        Field("context", 1),
    ),
    saturation=2.0,
    title_coverage=0.7,
    meaning=0.55,
)
_CODE = Weights(
    fields=(
        Field("name", 2.5, is_strong=True, length=0, length_effect=0.75),
        Field("qualified", 0.7),
        Field("signature", 0.2),
        Field("doc", 1, is_strong=True, length=1, length_effect=0.75),
        Field("path", 0.5),
        Field("body", 0.6, length=2, length_effect=0.8),
        Field("context", 0.3),
    ),
    saturation=1.5,
    title_coverage=0.0,
    meaning=0.85,
)


def weights_of(corpus: Corpus) -> Weights:
    return _NOTES if corpus is NOTES else _CODE
