"""One search over several workspaces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from memls_engine.api.search import MAX_LIMIT, Hit, SearchRequest, SearchResult
from memls_engine.search.paging import offset_of, page
from memls_engine.search.ranking import reciprocal_rank

Search = Callable[[SearchRequest], SearchResult]


def search_many(searches: Sequence[Search], request: SearchRequest) -> SearchResult:
    """Merge by reciprocal rank. A personal note, which every workspace finds, is listed once."""
    if len(searches) == 1:
        return searches[0](request)
    needed = min(MAX_LIMIT, offset_of(request) + request.limit + 1)
    from_start = replace(request, cursor=None, limit=needed)
    firsts = [search(from_start) for search in searches]
    # A word is only misspelt if no workspace knows it as it was typed.
    is_known = any(first.hits and not first.corrections for first in firsts)
    used = [
        (search, first)
        for search, first in zip(searches, firsts, strict=True)
        if not (is_known and first.corrections)
    ]
    hits, cursor = page(_merged([_all_hits(*pair, from_start) for pair in used]), request)
    return SearchResult(
        hits=tuple(hits),
        next_cursor=cursor,
        corrections=tuple(dict.fromkeys(one for _, first in used for one in first.corrections)),
        notices=tuple(dict.fromkeys(notice for first in firsts for notice in first.notices)),
        stale=any(first.stale for first in firsts),
    )


def _all_hits(search: Search, result: SearchResult, request: SearchRequest) -> Iterator[Hit]:
    yield from result.hits
    while result.next_cursor:
        result = search(replace(request, cursor=result.next_cursor))
        yield from result.hits


def _merged(lists: list[Iterator[Hit]]) -> Iterator[Hit]:
    seen = set()
    for rank, tied in enumerate(zip_longest(*lists)):
        for hit in sorted(filter(None, tied), key=lambda h: (-h.confidence, h.type != "note")):
            place = hit.uri, hit.id.removeprefix(hit.path)
            if place not in seen:
                seen.add(place)
                yield replace(hit, score=round(reciprocal_rank(rank), 4))
