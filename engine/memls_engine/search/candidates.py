"""Which passages are worth scoring, in batches: first the likeliest, in the end every match.

FTS5 ranks the matches roughly and a batch is the next so many. The sizes are fixed, so the order
of the hits doesn't depend on how many are asked for.
"""

from collections.abc import Iterator

from memls_engine.index.corpora import Corpus
from memls_engine.index.expressions import (
    Expression,
    Pattern,
    all_of,
    any_of,
    in_columns,
    matching,
)
from memls_engine.index.passages import Passages
from memls_engine.search.query import Query
from memls_engine.search.scoring import Rarity

FIRST_BATCH = 64
_SYNONYM_BATCH = 24
_GROWTH = 4
# The most matches that FTS5 is asked to rank for the first batch, where a query allows a choice.
_RANKING_BUDGET = 2_000


def batches(
    passages: Passages, corpus: Corpus, query: Query, rarities: list[Rarity]
) -> Iterator[list[int]]:
    """Slots, each in one batch only. The first batch may be empty."""
    present = list(zip(query.terms, rarities, strict=True))
    exact = [p for term, rarity in present if rarity.exact_count for p in term.exact_patterns]
    synonyms = [
        pattern
        for term, rarity in present
        if rarity.count > rarity.exact_count
        for pattern in term.synonym_patterns
    ]
    exact.append(Pattern((query.name,)))
    within = [query.constraint] if query.constraint else []

    shortlist = _shortlist(corpus, query, rarities)
    first = passages.best(matching(exact), [*within, *shortlist], FIRST_BATCH)
    if shortlist and len(first) < FIRST_BATCH:
        first = passages.best(matching(exact), within, FIRST_BATCH)
    has_more = len(first) == FIRST_BATCH
    if synonyms:
        # FTS5 can't count a synonym for less than a word, so they get a batch of their own.
        # Where the words themselves are plentiful, only a synonym in a heading stands a chance.
        related = in_columns(corpus.heads, matching(synonyms)) if has_more else matching(synonyms)
        found = passages.best(related, within, _SYNONYM_BATCH if has_more else FIRST_BATCH)
        has_more = has_more or len(found) == FIRST_BATCH
        first = list(dict.fromkeys([*first, *found]))
    yield first

    seen, limit = set(first), FIRST_BATCH
    while has_more:
        limit *= _GROWTH
        found = passages.best(matching([*exact, *synonyms]), within, limit)
        has_more = len(found) == limit
        yield [slot for slot in found if slot not in seen]
        seen.update(found)


def _shortlist(corpus: Corpus, query: Query, rarities: list[Rarity]) -> list[Expression]:
    """What a likely hit has: a rare term, the two rarest of the others, or one in a heading."""
    by_count = sorted(
        (rarity.exact_count, matching(term.exact_patterns))
        for term, rarity in zip(query.terms, rarities, strict=True)
        if rarity.exact_count
    )
    if sum(count for count, _ in by_count) <= _RANKING_BUDGET:
        return []
    budget = _RANKING_BUDGET
    choices = [matching([Pattern((query.name,))])]
    while by_count[0][0] <= budget:
        count, expression = by_count.pop(0)
        budget -= count
        choices.append(expression)
    common = [expression for _, expression in by_count]
    if len(common) > 1:
        choices.append(all_of(common[:2]))
    choices.append(in_columns(corpus.heads, common[0]))
    return [any_of(choices)]
