"""Calls within one file, for the languages that are described by a query file alone."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from memls_engine.code import facts
from memls_engine.code.facts import UNKNOWN, Trail
from memls_engine.code.outline import CALLABLE_KINDS, TYPE_KINDS, Definition
from memls_engine.code.reading.reader import Reader
from memls_engine.code.reading.scopes import Variable
from memls_engine.code.regions import Regions

_RECEIVER_FIELDS = (
    "object",
    "receiver",
    "operand",
    "value",
    "argument",
    "expression",
    "path",
    "scope",
)
_NAME_FIELDS = ("name", "method", "field")
_SELF = ("this", "self", "Self")
_SUPER = ("super", "base")
_CALL_CAPTURES = ("call", "call.free", "call.bare")
_MAX_BASES = 20
_IMPORTED_NAME = re.compile(r"(\w+|\*)(?=\s*[,};]|::\{[^{}]*\bself\b)")
_FROM_PARENT = re.compile(r"\buse super::(?:\*|\w+|\{[\w\s,]*\});")


class SameFileReader(Reader):
    def scope_nodes(self) -> list[Node]:
        self._bases: dict[str, str] = {}
        self._imports: set[tuple[str, str]] = set()  # The importing symbol's key, and the name.
        named = (
            part.node
            for definition in self.outline.definitions.values()
            if definition.kind in CALLABLE_KINDS | TYPE_KINDS
            for part in definition.parts
        )
        return [*{node.id: node for node in (*named, *self.syntax.captured("function"))}.values()]

    def declare(self) -> None:
        """A local variable's trail holds just the name of its type, if that is written."""
        ranges = {(n.start_byte, n.end_byte) for n in self.syntax.captures.get("binding", ())}
        ordered = sorted(ranges, key=lambda found: (found[0], -found[1]))
        binding_at = Regions(None, ((start, end, (start, end)) for start, end in ordered)).at
        types = {binding_at(node.start_byte): node for node in self.syntax.captured("type")}
        for node in {node.id: node for node in self.syntax.captured("local")}.values():
            scope = self.scope_at(node.start_byte)
            binding = binding_at(node.start_byte)
            # A binding that started outside the scope is one that a lambda is assigned to.
            written = (
                types.get(binding) if binding and binding[0] >= scope.node.start_byte else None
            )
            trail = (facts.GLOBAL, self.text(written)) if written else UNKNOWN
            scope.variable(self.text(node)).sources.append(trail)
        for node in self.syntax.captured("base"):
            self._bases.setdefault(self.outline.regions.at(node.start_byte).key, self.text(node))
        self._note_imports()

    def _note_imports(self) -> None:
        """An import in a function or a module hides what the file declares around that."""
        open_modules = set()
        for node in self.syntax.captures.get("import", ()):
            owner, text = self.outline.regions.at(node.start_byte), self.text(node)
            if owner.kind != "module" or not _FROM_PARENT.search(text):
                self._imports.update((owner.key, name) for name in _IMPORTED_NAME.findall(text))
            elif "*" in text:  # Another `*` that gave one of the parent's names would not compile.
                open_modules.add((owner.key, "*"))
        self._imports -= open_modules

    def _is_imported(self, owner: str, name: str) -> bool:
        return bool(owner) and not self._imports.isdisjoint([(owner, name), (owner, "*")])

    def read_uses(self) -> None:
        for capture in _CALL_CAPTURES:
            for callee in {node.id: node for node in self.syntax.captured(capture)}.values():
                self._read_call(callee, capture)

    def trail_of_name(self, node: Node) -> Trail | None:
        parent = node.parent or node
        receiver, name = _receiver_and_name(parent)
        if receiver and name == node:
            return self._member(receiver, self.text(node))
        trail = self._named(
            self.text(node), node, sees_methods="call.free" not in self.syntax.captures
        )
        variable = self.lookup(self.text(node), node.start_byte)
        return None if variable and not self._is_symbol(variable, node) else trail

    def _is_symbol(self, variable: Variable, node: Node) -> bool:
        """Fields and globals are variables, and symbols too."""
        scope = self.scope_at(node.start_byte)
        while scope.names.get(self.text(node)) is not variable and scope.parent:
            scope = scope.parent
        owner = self.outline.by_node.get(scope.node.id)
        return scope is self.file_scope or (owner is not None and owner.kind in TYPE_KINDS)

    def _read_call(self, callee: Node, capture: str) -> None:
        receiver, name = _receiver_and_name(callee)
        text = self.text(name)
        if receiver:
            written = f"{self.short(receiver)}.{text}"
            self.use(name, "calls", self._member(receiver, text), written, "unknown-receiver")
            return
        variable = self.lookup(text, name.start_byte)
        if variable is None or self._is_symbol(variable, name):
            trail = self._named(text, name, sees_methods=capture != "call.free")
            self.use(name, "calls", trail, text, "" if capture == "call.bare" else "unknown-name")
        elif capture != "call.bare":
            self.use(name, "calls", UNKNOWN, text, "callback-invocation")

    def _member(self, receiver: Node, name: str) -> Trail:
        owner = self._owner(receiver)
        if owner is None:
            return UNKNOWN
        is_constructor = name == "new" and receiver.type == "constant"  # Ruby's `Pool.new`
        return _trail(
            self.outline.definitions.get(owner) if is_constructor else self._inherited(owner, name)
        )

    def _owner(self, receiver: Node) -> str | None:
        """The qualified name of the receiver's type, which need not be defined in this file."""
        if receiver.end_byte - receiver.start_byte > 200:
            return None
        text = self.text(receiver)
        variable = self.lookup(text, receiver.start_byte)
        if variable is None and text in (*_SELF, *_SUPER):
            method = self.outline.regions.at(receiver.start_byte)
            own = method.owner_key if method.kind in CALLABLE_KINDS else method.key
            return self._base_of(own) if text in _SUPER else own
        if variable:
            held = variable.held()
            if held[:1] != (facts.GLOBAL,):  # No type is written, or several are.
                return None
            return self._type_key(held[1], self._keys_around(receiver))
        return self._type_key(text.replace("::", "."), self._keys_around(receiver))

    def _type_key(self, name: str, around: Iterator[str]) -> str | None:
        for outer in around:
            found = self.outline.definitions.get(f"{outer}.{name}" if outer else name)
            if found and not self._is_enum_member(found):
                return found.key
            if self._is_imported(outer, name.partition(".")[0]):
                return None
        return name

    def _is_enum_member(self, definition: Definition) -> bool:
        """Within its enum's methods, a member hides no type or function of its name."""
        owner = self.outline.definitions.get(definition.owner_key)
        return definition.kind == "constant" and owner is not None and owner.kind == "enum"

    def _base_of(self, key: str) -> str | None:
        base = self._bases.get(key)
        return base and self._type_key(base, _prefixes(key.rpartition(".")[0]))

    def _inherited(self, owner: str | None, name: str) -> Definition | None:
        for _ in range(_MAX_BASES):
            if not owner:
                break
            if found := self.outline.definitions.get(f"{owner}.{name}"):
                return found
            owner = self._base_of(owner)
        return None

    def _named(self, name: str, node: Node, *, sees_methods: bool) -> Trail:
        for outer in self._keys_around(node):
            found = self._inherited(outer, name) if outer else self.outline.definitions.get(name)
            is_constructor = outer.rpartition(".")[2] == name
            is_hidden = found and found.kind == "method" and (is_constructor or not sees_methods)
            if found and not is_hidden and not self._is_enum_member(found):
                return _trail(found)
            if self._is_imported(outer, name):
                break
        return UNKNOWN

    def _keys_around(self, node: Node) -> Iterator[str]:
        return _prefixes(self.outline.regions.at(node.start_byte).key)


def _receiver_and_name(callee: Node) -> tuple[Node | None, Node]:
    receiver = next(filter(None, map(callee.child_by_field_name, _RECEIVER_FIELDS)), None)
    return receiver, next(filter(None, map(callee.child_by_field_name, _NAME_FIELDS)), callee)


def _prefixes(key: str) -> Iterator[str]:
    while key:
        yield key
        key = key.rpartition(".")[0]
    yield ""


def _trail(definition: Definition | None) -> Trail:
    return (facts.DECLARED, definition.key) if definition else UNKNOWN
