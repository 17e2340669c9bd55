"""Where a query's terms stand in a passage's analysed text."""

from collections.abc import Sequence

from memls_engine.search.query import Form, Term

Occurrence = tuple[int, int, Form]  # The position, the term's number and the form.


class Finder:
    """Each term of the text follows a space, so a form is a substring and is looked for in C."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._forms: dict[str, list[tuple[int, Form]]] = {}
        for number, term in enumerate(terms):
            for form in term.forms:
                ending = "" if form.pattern.prefix else " "
                needle = f" {' '.join(form.pattern.terms)}{ending}"
                self._forms.setdefault(needle, []).append((number, form))

    def find(self, text: str) -> list[Occurrence]:
        """In the order of the text."""
        text += " "
        offsets = []
        for needle in filter(text.__contains__, self._forms):
            offset = text.find(needle)
            while offset >= 0:
                offsets.append((offset, needle))
                offset = text.find(needle, offset + len(needle) - 1)
        offsets.sort()
        found = []
        position = previous = 0
        for offset, needle in offsets:
            position += text.count(" ", previous, offset)
            previous = offset
            for number, form in self._forms[needle]:
                found.append((position, number, form))
        return found
