"""One file's uses, turned into edges and into a list of what is left unresolved."""

from collections import defaultdict
from typing import NamedTuple

from memls_engine.code import facts
from memls_engine.code.externals import External
from memls_engine.code.facts import Facts, Trail
from memls_engine.code.linking.prelude import PRELUDE_PATH
from memls_engine.code.linking.resolver import Resolver
from memls_engine.code.linking.sources import Sources
from memls_engine.code.linking.values import Kind, Value
from memls_engine.code.model import symbol_id

_REASONS = {Kind.NO_MEMBER: "unknown-member", Kind.NO_MODULE: "missing-import"}
_ANNOTATIONS = ("typing", "typing_extensions")  # `Optional` is syntax in all but name.
_TO_MODULES = ("imports", "exports")


class Links(NamedTuple):
    """The values are lines. A source is a qualified name, and a target is a public ID."""

    edges: dict[tuple[str, str, str], list[int]]  # By source, target and relation.
    unresolved: dict[tuple[str, str, str, str], list[int]]  # By source, relation, reason and text.


def link(sources: Sources, path: str, packed: Facts) -> Links:
    declarations, uses = packed.unpack()
    resolver = Resolver(sources, path, declarations)
    links = Links(defaultdict(list), defaultdict(list))
    outcomes: dict[tuple[str, Trail, str], tuple[str | None, str]] = {}
    for source, relation, trail, text, reason, lines in uses:
        question = relation, trail, reason
        if question not in outcomes:
            outcomes[question] = _outcome(resolver, *question)
        target, reason = outcomes[question]
        if reason:
            links.unresolved[source, relation, reason, text] += lines
        elif target and (relation == "calls" or target != symbol_id(path, source)):
            links.edges[source, target, relation] += lines
    return links


def _outcome(
    resolver: Resolver, relation: str, trail: Trail, reason: str
) -> tuple[str | None, str]:
    """The target, or else the reason to report."""
    if relation == "references":
        return _referenced(resolver, trail), ""
    value = resolver.resolve(trail)
    to_module = relation in _TO_MODULES
    if not to_module and value.kind is Kind.DECLARED and resolver.declaration(value).forwards:
        held = resolver.whole_export(resolver.forwarded(value))
        value = held if node_id(held) else value
    target = node_id(value if to_module else resolver.whole_export(value), modules=to_module)
    return target, _reason(relation, reason, value) if reason and target is None else ""


def node_id(value: Value, *, modules: bool = False) -> str | None:
    if value.kind is Kind.DECLARED:
        is_node = value.path != PRELUDE_PATH and not value.key.startswith(facts.ANONYMOUS)
        return symbol_id(value.path, value.key) if is_node else None
    if value.kind in (Kind.EXTERNAL, Kind.EXTERNAL_MEMBER):
        return External(value.path, value.key).id
    return (value.path or None) if modules and value.kind is Kind.MODULE else None


def _referenced(resolver: Resolver, trail: Trail) -> str | None:
    """The last node that a dotted name passes: `LIMITS` for `LIMITS.idle`, a mere key."""
    while len(trail) >= 2:
        value = resolver.resolve(trail)
        if value.kind is Kind.EXTERNAL and (not value.key or value.path in _ANNOTATIONS):
            return None
        if (target := node_id(value)) or not isinstance(trail[-1], str):
            return target
        trail = trail[:-1]
    return None


def _reason(relation: str, as_read: str, value: Value) -> str:
    """Empty where there is nothing to report."""
    if value.kind is Kind.UNKNOWN:
        return as_read
    is_namespace_package = value.kind is Kind.MODULE and relation == "imports"
    if value.kind is Kind.BUILT_IN or value.path == PRELUDE_PATH or is_namespace_package:
        return ""
    return _REASONS.get(value.kind, "dynamic-call" if relation == "calls" else as_read)
