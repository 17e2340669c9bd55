"""Notes and code are searched apart, in two tables of the same shape."""

from typing import NamedTuple

from memls_engine.api.common import NodeType
from memls_engine.text.terms import UNSTEMMED, split_identifier


class Corpus(NamedTuple):
    type: NodeType
    columns: tuple[str, ...]  # As in schema/fulltext.sql.

    @property
    def terms_table(self) -> str:
        return f"{self.type}_terms"

    @property
    def search_table(self) -> str:
        return f"{self.type}_search"


NOTES = Corpus("note", ("marks", "title", "aliases", "facets", "description", "path", "body"))
CODE = Corpus("code", ("marks", "name", "qualified", "signature", "doc", "path", "body"))
CORPORA = (NOTES, CODE)


def language_term(language: str) -> str:
    """The term that marks every symbol of a language, and that no word of a text can equal."""
    return UNSTEMMED * 3 + "".join(split_identifier(language))
