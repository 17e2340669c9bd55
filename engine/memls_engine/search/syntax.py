"""The query syntax. What isn't well formed is plain text, so parsing never fails.

query    = all ("OR" all)*
all      = sequence ("AND" sequence)*
sequence = ("NOT"? atom)+          any of the atoms, and none of those after NOT
atom     = word | word* | "phrase" | "(" query ")"
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memls_engine.text.terms import analyse

# FTS5's own parser gives up soon after this.
MAX_NESTING = 8

OPERATORS = ("AND", "OR", "NOT")

_QUOTES = '"“”„«»＂'
_TOKEN = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*+)[{_QUOTES}]|[()]|[^\s(){_QUOTES}]+")
_WORD = re.compile(rf"[^\s(){_QUOTES}]+")


class Atom(NamedTuple):
    kind: Literal["word", "prefix", "phrase"]
    text: str
    start: int  # The slice of the query that `text` is.
    end: int


class Group(NamedTuple):
    operator: Literal["any", "all"]
    wanted: tuple["Atom | Group", ...]
    unwanted: tuple["Atom | Group", ...] = ()


class Syntax(NamedTuple):
    wanted: tuple[Atom, ...]
    unwanted: tuple[Atom, ...] = ()
    tree: Group | None = None  # Only for a query with operators.
    too_deep: bool = False


class _MalformedError(Exception):
    pass


class _TooDeepError(_MalformedError):
    pass


def parse(query: str) -> Syntax:
    tokens = list(_tokens(query))
    plain = Syntax(tuple(token for token in tokens if isinstance(token, Atom) and _is_word(token)))
    if not any(isinstance(token, Atom) and _is_operator(token) for token in tokens):
        return plain
    try:
        tree = _Parser(tokens).whole()
    except _MalformedError as error:
        return plain._replace(too_deep=isinstance(error, _TooDeepError))
    atoms = list(_atoms(tree, is_wanted=True))
    wanted = tuple(atom for atom, is_wanted in atoms if is_wanted)
    return Syntax(wanted, tuple(atom for atom, is_wanted in atoms if not is_wanted), tree)


def as_plain_text(text: str) -> str:
    """The text with nothing left that `parse` would take for syntax."""
    words = (word.replace("*", "") for word in _WORD.findall(text))
    return " ".join(word.lower() if word in OPERATORS else word for word in words if word)


def _tokens(query: str) -> Iterator[Atom | str]:
    is_balanced = sum(map(query.count, _QUOTES)) % 2 == 0
    for found in (_TOKEN if is_balanced else _WORD).finditer(query):
        text = found[0]
        if text in ("(", ")"):
            yield text
        elif text[0] in _QUOTES:
            yield Atom("phrase", found[1], *found.span(1))
        # Stars on both sides are Markdown's emphasis.
        elif text.endswith("*") and not text.startswith("*"):
            yield Atom("prefix", text.rstrip("*"), found.start(), found.end() - 1)
        else:
            yield Atom("word", text, *found.span())


def _is_word(atom: Atom) -> bool:
    return bool(analyse(atom.text))


def _is_operator(atom: Atom) -> bool:
    return atom.kind == "word" and atom.text in OPERATORS


def _atoms(node: Atom | Group, is_wanted: bool) -> Iterator[tuple[Atom, bool]]:
    if isinstance(node, Atom):
        yield node, is_wanted
        return
    for child in node.wanted:
        yield from _atoms(child, is_wanted)
    for child in node.unwanted:
        yield from _atoms(child, is_wanted=False)


class _Parser:
    def __init__(self, tokens: list[Atom | str]) -> None:
        # Reversed, so that the next token is the last. Operators become strings.
        self._rest = [
            token.text if isinstance(token, Atom) and _is_operator(token) else token
            for token in reversed(tokens)
            if isinstance(token, str) or _is_word(token)
        ]

    def whole(self) -> Group:
        tree = self._query(depth=0)
        if self._rest:
            raise _MalformedError
        return tree

    def _query(self, depth: int) -> Group:
        choices = [self._all(depth)]
        while self._take("OR"):
            choices.append(self._all(depth))
        return Group("any", tuple(choices))

    def _all(self, depth: int) -> Group:
        if self._next_is("NOT"):  # As in `NOT NULL`: there is nothing to take it away from.
            raise _MalformedError
        sequences = [self._sequence(depth)]
        while self._take("AND"):
            sequences.append(self._sequence(depth))
        wanted = tuple(Group("any", part.wanted) for part in sequences if part.wanted)
        return Group("all", wanted, tuple(node for part in sequences for node in part.unwanted))

    def _sequence(self, depth: int) -> Group:
        wanted: list[Atom | Group] = []
        unwanted: list[Atom | Group] = []
        while self._rest and not self._next_is("AND", "OR", ")"):
            (unwanted if self._take("NOT") else wanted).append(self._atom(depth))
        if not wanted and not unwanted:
            raise _MalformedError
        return Group("any", tuple(wanted), tuple(unwanted))

    def _atom(self, depth: int) -> Atom | Group:
        token = self._rest.pop() if self._rest else None
        if isinstance(token, Atom):
            return token
        if token != "(":
            raise _MalformedError
        if depth == MAX_NESTING:
            raise _TooDeepError
        inner = self._query(depth + 1)
        if not self._take(")"):
            raise _MalformedError
        return inner

    def _next_is(self, *tokens: str) -> bool:
        return bool(self._rest) and self._rest[-1] in tokens

    def _take(self, token: str) -> bool:
        if is_next := self._next_is(token):
            self._rest.pop()
        return is_next
