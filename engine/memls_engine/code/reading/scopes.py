"""Lexical scopes, and variables whose values are worked out only if something uses them."""

from collections.abc import Callable
from typing import Literal

from tree_sitter import Node

from memls_engine.code.facts import DECLARED, FIRST_KNOWN, UNKNOWN, Trail, agreed, bounded, then

# A way to read a node, the node, and the steps from there: `for x in xs` is (value, xs, ELEMENT).
Source = tuple[Callable[[Node], Trail], Node, Trail] | Trail
Role = Literal["local", "parameter", "receiver", "import", "type-parameter"]


class Variable:
    __slots__ = ("_held", "annotation", "key", "narrowings", "role", "sources")

    def __init__(self, role: Role = "local") -> None:
        self.role = role
        self.key: str | None = None  # Set if the variable is a symbol.
        self.annotation: Source | None = None
        self.sources: list[Source] = []
        self.narrowings: tuple[tuple[int, int, Source], ...] = ()  # Start, end, and type there.
        self._held: Trail | None = None

    def trail(self) -> Trail:
        """What the name stands for."""
        if self.key is None or self.role == "import":
            return self.held()
        return DECLARED, self.key

    def trail_at(self, offset: int) -> Trail:
        for start, end, source in self.narrowings:
            if start <= offset < end:
                return FIRST_KNOWN, (read(source), self.trail())
        return self.trail()

    def held(self) -> Trail:
        """The declared type, else what every assignment agrees on."""
        if self._held is None:
            self._held = UNKNOWN  # For `node = node.next`.
            sources = self.sources if self.annotation is None else [self.annotation]
            self._held = bounded(agreed([read(source) for source in sources]))
        return self._held


class Scope:
    __slots__ = ("attributes", "kind", "names", "node", "parent", "returns", "statics")

    def __init__(self, kind: str, node: Node, parent: "Scope | None") -> None:
        self.kind = kind  # file, class, function or block
        self.node = node
        self.parent = parent
        self.names: dict[str, Variable] = {}
        self.returns: list[Node] = []
        self.attributes: dict[str, Variable] = {}  # Of a class: what its methods assign.
        self.statics: dict[str, Variable] = {}  # And what its static methods do.

    def variable(self, name: str) -> Variable:
        return self.names.get(name) or self.names.setdefault(name, Variable())

    def attribute(self, name: str, *, is_static: bool = False) -> Variable:
        known = self.statics if is_static else self.attributes
        return known.get(name) or known.setdefault(name, Variable())

    def nearest(self, kind: str) -> "Scope":
        """This scope or the closest one around it of that kind, else the file's."""
        scope = self
        while scope.kind != kind and scope.parent:
            scope = scope.parent
        return scope


def read(source: Source) -> Trail:
    if not source or not callable(source[0]):
        return source
    reader, node, steps = source
    trail: Trail = reader(node)
    return then(trail, *steps) if steps else trail


def further(source: Source, *steps: object) -> Source:
    if source and callable(source[0]):
        return source[0], source[1], source[2] + steps
    return then(source, *steps)
