"""Following a trail from one file through the declarations of others."""

from collections.abc import Iterator

from memls_engine.code import facts
from memls_engine.code.facts import Declaration, Declarations, Trail
from memls_engine.code.linking import prelude
from memls_engine.code.linking.exports import find_module, find_passed_on
from memls_engine.code.linking.lineage import linearised
from memls_engine.code.linking.prelude import PRELUDE_PATH
from memls_engine.code.linking.python_modules import submodule
from memls_engine.code.linking.sources import Sources
from memls_engine.code.linking.values import BUILT_IN, NO_MEMBER, UNKNOWN_VALUE, Kind, Value
from memls_engine.workspace.languages import language_of

# Types can be circular, or grow without end. Past these limits the answer is "unknown".
_MAX_DEPTH = 60
_MAX_WORK = 5000
_MAX_NESTING = 3
_MAX_EXTERNAL_DOTS = 3

_NO_DECLARATION = Declaration()
_OWNERS = (Kind.DECLARED, Kind.INSTANCE, Kind.SUPER)


class Resolver:
    """For one file. It shares no answers with others, so the order of linking can't matter."""

    def __init__(self, sources: Sources, path: str, declarations: Declarations) -> None:
        language = language_of(path)
        self._family = language.family if language else ""
        self._sources = sources
        self._path = path
        self._own = {path: declarations, PRELUDE_PATH: prelude.PRELUDE}
        self._known: dict[tuple[str, Trail, Value | None], Value] = {}
        self._lineages: dict[Value, list[Value]] = {}
        self._depth = self._work = 0

    def resolve(self, trail: Trail) -> Value:
        self._work = 0
        return self._evaluate(self._path, trail, None)

    def whole_export(self, value: Value) -> Value:
        """What a CommonJS module is when it is called or extended."""
        if value.kind is not Kind.MODULE:
            return value
        trail = self._exports(value).get(facts.WHOLE_EXPORT)
        return value if trail is None else self._evaluate(value.path, trail, None)

    def _evaluate(self, path: str, trail: Trail, context: Value | None) -> Value:
        """`context` is the class, or the member of one, that the trail is written in."""
        if not trail:
            return UNKNOWN_VALUE
        if context and not context.arguments and not context.receiver:
            context = None
        question = path, trail, context
        if known := self._known.get(question):
            return known
        if self._depth > _MAX_DEPTH or self._work > _MAX_WORK:
            return UNKNOWN_VALUE
        self._known[question] = UNKNOWN_VALUE
        self._depth += 1
        self._work += 1
        if len(trail) == 2:
            value = self._root(path, trail[0], trail[1], context)
        else:
            value = self._evaluate(path, trail[:-1], context)
            value = self._step(value, trail[-1], path, context)
        self._depth -= 1
        self._known[question] = value
        return value

    def _root(self, path: str, root: int, operand: Trail | str, context: Value | None) -> Value:
        if isinstance(operand, tuple):
            if root == facts.RECEIVER:
                return (context and context.receiver) or self._evaluate(path, operand, None)
            if root != facts.TYPE_ARGUMENT:
                options = [self._evaluate(path, option, context) for option in operand]
                return _common(options) if root == facts.EITHER else _first_known(options)
            position, constraint = operand
            given = context.arguments[position : position + 1] if context else ()
            if given and given[0].kind is not Kind.UNKNOWN:
                return given[0]
            return self._evaluate(path, constraint, context)
        if root == facts.DECLARED:
            return Value(Kind.DECLARED, path, operand, *(context[3:] if context else ()))
        if root == facts.MODULE:
            return find_module(self._sources, self._family, path, operand)
        return self._global(path, operand)

    def _global(self, path: str, name: str) -> Value:
        if self._family == "python" and (passed := self._passed_on(path, name)):
            return passed
        if key := prelude.GENERICS.get(self._family, {}).get(name):
            return Value(Kind.DECLARED, PRELUDE_PATH, key)
        if name in prelude.BUILT_IN_NAMES.get(self._family, ()):
            return Value(Kind.BUILT_IN, "", name)
        return UNKNOWN_VALUE

    def _step(
        self, value: Value, step: str | int | Trail, path: str, context: Value | None
    ) -> Value:
        if value.kind in (Kind.UNKNOWN, Kind.NO_MODULE):
            return value
        if isinstance(step, str):
            return self._member(self._held(value), step)
        if isinstance(step, tuple):
            arguments = (self._evaluate(path, argument, context) for argument in step)
            return self._instance(self.whole_export(value), tuple(arguments))
        if step == facts.CLASS_OF:
            owner = self._lineage(value)[1:2] if value.kind is Kind.SUPER else [value]
            return _class_of(owner[0]) if owner else UNKNOWN_VALUE
        value = self._held(self.whole_export(value))
        if step == facts.AWAIT:
            is_promise = value[:3] == (Kind.INSTANCE, PRELUDE_PATH, "Promise")
            return next(iter(value.arguments), UNKNOWN_VALUE) if is_promise else value
        if value.kind not in _OWNERS:
            return UNKNOWN_VALUE
        if step == facts.SUPER:
            return Value(Kind.SUPER, value.path, value.key)
        return self._called(value) if step == facts.CALL else self._parameter(value, step)

    def _declaration(self, value: Value) -> Declaration:
        declarations = self._own.get(value.path) or self._sources.declarations(value.path)
        found = declarations.get(value.key)
        return Declaration._make(found) if found else _NO_DECLARATION

    def _held(self, value: Value) -> Value:
        """What a variable holds; anything else is itself."""
        for _ in range(_MAX_NESTING * 2):
            trail = self._declaration(value).value if value.kind is Kind.DECLARED else None
            if trail is None:
                return value
            value = self._evaluate(value.path, trail, value)
        return UNKNOWN_VALUE

    def _instance(self, value: Value, arguments: tuple[Value, ...]) -> Value:
        if value.kind is Kind.EXTERNAL:
            if value.path not in prelude.TYPING_PACKAGES or self._family != "python":
                return value._replace(kind=Kind.EXTERNAL_INSTANCE)
            name = value.key.rpartition(".")[2]
            key = prelude.GENERICS["python"].get(name)
            if key is None:
                return (
                    Value(Kind.BUILT_IN, "", name) if name in prelude.EMPTY_BASES else UNKNOWN_VALUE
                )
            value = Value(Kind.DECLARED, PRELUDE_PATH, key)
        if value.kind not in _OWNERS:
            return value if value.kind is Kind.BUILT_IN else UNKNOWN_VALUE
        declaration = self._declaration(value)
        if value.kind is not Kind.DECLARED or facts.CONSTRUCTED in (declaration.members or ()):
            if value.kind is Kind.INSTANCE or value.key.startswith(facts.ANONYMOUS):
                return self._called(self._member(value, facts.CONSTRUCTED))
        arguments = tuple(a if a.nesting < _MAX_NESTING else UNKNOWN_VALUE for a in arguments)
        nesting = 1 + max((argument.nesting for argument in arguments), default=-1)
        instance = Value(Kind.INSTANCE, value.path, value.key, arguments, None, nesting)
        if declaration.alias is not None:
            return self._evaluate(value.path, declaration.alias, instance)
        if declaration.members is None and declaration.value is not None:
            return self._instance(self._held(value), arguments)
        return instance

    def _called(self, value: Value) -> Value:
        if value.kind not in _OWNERS:
            return UNKNOWN_VALUE
        declaration = self._declaration(value)
        if value.kind is Kind.DECLARED and declaration.result is None and self._family == "python":
            is_class = declaration.members is not None
            return Value(Kind.INSTANCE, value.path, value.key) if is_class else UNKNOWN_VALUE
        function = self._signature(value)
        result = self._declaration(function).result if function.kind is Kind.DECLARED else None
        return self._evaluate(function.path, result or facts.UNKNOWN, function)

    def _parameter(self, value: Value, position: int) -> Value:
        function = self._signature(value)
        if function.kind is not Kind.DECLARED and value.kind is not Kind.INSTANCE:
            function = self._member(value, "constructor")
        if function.kind is not Kind.DECLARED:
            return UNKNOWN_VALUE
        types = self._declaration(function).parameters[position : position + 1]
        return self._evaluate(function.path, types[0], function) if types else UNKNOWN_VALUE

    def _signature(self, value: Value) -> Value:
        """The function itself, or the member that makes an object callable."""
        declaration = self._declaration(value)
        if value.kind is Kind.DECLARED and (
            declaration.result is not None or declaration.parameters
        ):
            return value
        return self._member(value, "__call__" if self._family == "python" else facts.CALLED)

    def _member(self, value: Value, name: str) -> Value:
        if value.kind is Kind.MODULE:
            return self._export(value, name)
        if value.kind in (Kind.EXTERNAL, Kind.EXTERNAL_INSTANCE):
            return _external_member(value, name)
        if value.kind is Kind.BUILT_IN:
            return UNKNOWN_VALUE if name.startswith("<") else BUILT_IN
        if value.kind not in _OWNERS:
            return UNKNOWN_VALUE
        for owner in self._searched(value):
            if owner.kind not in _OWNERS:
                if self._family == "python":  # It may well have the member, and it comes first.
                    return (
                        BUILT_IN
                        if owner.kind is Kind.BUILT_IN and name.startswith("__")
                        else NO_MEMBER
                    )
                continue
            trail = (self._declaration(owner).members or {}).get(name)
            if trail is not None:
                receiver = value._replace(receiver=None) if value.kind is Kind.INSTANCE else None
                nesting = max(owner.nesting, value.nesting) + 1
                context = owner._replace(receiver=receiver, nesting=nesting)
                return self._evaluate(owner.path, trail, context)
        is_standard = value.path == PRELUDE_PATH or name.startswith("__")
        return BUILT_IN if is_standard and not name.startswith("<") else NO_MEMBER

    def _searched(self, value: Value) -> Iterator[Value]:
        """Bases are looked at, and so depended on, only if the class itself lacks the member."""
        if value.kind is not Kind.SUPER:
            yield value
        yield from self._lineage(value)[1:]

    def _lineage(self, value: Value) -> list[Value]:
        value = value._replace(kind=Kind.INSTANCE, receiver=None)
        if value not in self._lineages:
            self._lineages[value] = [value]
            if self._depth <= _MAX_DEPTH:
                self._depth += 1
                trails = self._declaration(value).bases
                bases = [self._held(self._evaluate(value.path, base, value)) for base in trails]
                lines = [
                    self._lineage(base) if base.kind in _OWNERS else [base]
                    for base in bases
                    if base.kind in _OWNERS or base.key not in prelude.EMPTY_BASES
                ]
                self._lineages[value] = [value, *linearised(lines)]
                self._depth -= 1
        return self._lineages[value]

    def _exports(self, module: Value) -> dict[str, Trail]:
        file = module._replace(key=facts.FILE_KEY)
        return (self._declaration(file).members if module.path else None) or {}

    def _export(self, module: Value, name: str) -> Value:
        exports = self._exports(module)
        if name in exports:
            found = self._evaluate(module.path, exports[name], None)
        else:
            found = self._passed_on(module.path, name) or NO_MEMBER
        if found.kind not in (Kind.UNKNOWN, Kind.NO_MEMBER):
            return found
        if self._family == "python":
            return submodule(self._sources, module, name) or found
        if name == "default" and name not in exports:
            return self.whole_export(module)
        whole = self._held(self.whole_export(module))
        return (
            found
            if whole.kind is Kind.MODULE and whole == module
            else self._member_of_whole(whole, name)
        )

    def _member_of_whole(self, whole: Value, name: str) -> Value:
        if whole.kind is Kind.MODULE:  # `module.exports = require("./other")`
            trail = self._exports(whole).get(name)
            return self._evaluate(whole.path, trail, None) if trail else NO_MEMBER
        return self._member(whole, name)

    def _passed_on(self, path: str, name: str) -> Value | None:
        if not path or not self._declaration(Value(Kind.MODULE, path)).bases:
            return None
        origin = find_passed_on(self._sources, self._family, path, name)
        return origin and self._evaluate(*origin, None)


def _common(options: list[Value]) -> Value:
    first = options[0]
    if all(option == first for option in options):
        return first
    if all(option.kind is Kind.BUILT_IN or option.path == PRELUDE_PATH for option in options):
        return BUILT_IN
    return (
        Value(*first[:3]) if all(option[:3] == first[:3] for option in options) else UNKNOWN_VALUE
    )


def _first_known(options: list[Value]) -> Value:
    known = (option for option in options if option.kind not in (Kind.UNKNOWN, Kind.NO_MEMBER))
    return next(known, UNKNOWN_VALUE)


def _class_of(value: Value) -> Value:
    if value.kind is Kind.EXTERNAL_INSTANCE:
        return value._replace(kind=Kind.EXTERNAL)
    if value.kind is Kind.INSTANCE:
        return Value(Kind.DECLARED, value.path, value.key)
    return value if value.kind is Kind.BUILT_IN else UNKNOWN_VALUE


def _external_member(value: Value, name: str) -> Value:
    if name.startswith("<") or value.key.count(".") >= _MAX_EXTERNAL_DOTS:
        return UNKNOWN_VALUE
    if name == "default" and value.kind is Kind.EXTERNAL:
        return value
    kind = Kind.EXTERNAL if value.kind is Kind.EXTERNAL else Kind.EXTERNAL_MEMBER
    return Value(kind, value.path, f"{value.key}.{name}" if value.key else name)
