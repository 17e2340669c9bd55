"""Where a query's terms stand in a passage's analysed text."""

from collections.abc import Callable, Sequence
from itertools import compress, count

from memls_engine.search.query import Form, Term

Candidates = list[tuple[int, Form]]  # Forms that start with some token, each with its term.
Occurrence = tuple[int, int, Form]  # The position, the term's number and the form.


class Finder:
    def __init__(self, terms: Sequence[Term]) -> None:
        by_first: dict[str, Candidates] = {}
        prefixes: Candidates = []
        for number, term in enumerate(terms):
            for form in term.forms:
                if form.pattern.prefix and len(form.pattern.terms) == 1:
                    prefixes.append((number, form))
                else:
                    by_first.setdefault(form.pattern.terms[0], []).append((number, form))
        self._starting_with: Callable[[str], Candidates | None] = (
            _WithPrefixes(by_first, prefixes).__getitem__ if prefixes else by_first.get
        )

    def find(self, text: str) -> list[Occurrence]:
        """In the order of the text."""
        tokens = text.split()
        # Most tokens start no form, and this way they are passed over in C.
        candidates = list(map(self._starting_with, tokens))
        if not any(candidates):
            return []
        return [
            (position, number, form)
            for position in compress(count(), candidates)
            for number, form in candidates[position] or ()
            if len(form.pattern.terms) == 1 or _continues(form, tokens, position)
        ]


class _WithPrefixes(dict[str, Candidates]):
    def __init__(self, by_first: dict[str, Candidates], prefixes: Candidates) -> None:
        self._by_first = by_first
        self._prefixes = prefixes
        self._starts = tuple(form.pattern.terms[0] for _, form in prefixes)

    def __missing__(self, token: str) -> Candidates:
        found = self._by_first.get(token, [])
        if token.startswith(self._starts):
            found = found + [
                (number, form)
                for number, form in self._prefixes
                if token.startswith(form.pattern.terms[0])
            ]
        self[token] = found
        return found


def _continues(form: Form, tokens: list[str], position: int) -> bool:
    terms, is_prefix = form.pattern
    last = position + len(terms) - 1
    if last >= len(tokens):
        return False
    ends_well = tokens[last].startswith(terms[-1]) if is_prefix else tokens[last] == terms[-1]
    return ends_well and tuple(tokens[position:last]) == terms[:-1]
