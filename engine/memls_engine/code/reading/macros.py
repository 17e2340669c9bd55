"""Calls in a macro's arguments, which a grammar leaves as bare tokens."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from tree_sitter import Node

from memls_engine.code.syntax import Syntax

_MAX_NESTING = 8
_DECLARING = ("fn", "struct")


class Macros:
    """The file's captures, with those in the arguments that are known to be expressions."""

    def __init__(self, syntax: Syntax, redefined: Collection[str]) -> None:
        self._syntax = syntax
        self._redefined = redefined
        self.captures = {name: list(nodes) for name, nodes in syntax.captures.items()}
        self.unproven: list[Node] = []  # Names that look like callees, in any other arguments.
        self._read(syntax.captures, 0)

    def _read(self, captures: dict[str, list[Node]], nesting: int) -> None:
        known = {
            name.parent.id
            for name in captures.get("macro.plain", ())
            if name.parent and self._syntax.text(name) not in self._redefined
        }
        for tokens in captures.get("macro.arguments", ()):
            callees = list(_callees(tokens))
            if callees and nesting < _MAX_NESTING and tokens.parent and tokens.parent.id in known:
                inside = self._syntax.captures_as_expression(tokens)
                if inside is not None:
                    for name, nodes in inside.items():
                        self.captures.setdefault(name, []).extend(nodes)
                    self._read(inside, nesting + 1)
                    continue
            self.unproven += callees


def _callees(tokens: Node) -> Iterator[Node]:
    pending = [tokens]
    while pending:
        children = pending.pop().children
        pending += [child for child in children if child.type == tokens.type]
        for place, (name, after) in enumerate(pairwise(children)):
            is_called = after.type == tokens.type and after.children[0].type == "("
            is_generic = [token.type for token in children[place + 1 : place + 3]] == ["::", "<"]
            is_declared = children[place - 1].type in _DECLARING
            if name.type == "identifier" and (is_called or is_generic) and not is_declared:
                yield name
