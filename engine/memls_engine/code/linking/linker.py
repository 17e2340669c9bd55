"""One file's uses, turned into edges and into a list of what is left unresolved."""

from typing import NamedTuple

from memls_engine.code import facts
from memls_engine.code.externals import External
from memls_engine.code.facts import Facts, Trail, Use
from memls_engine.code.linking.prelude import PRELUDE_PATH
from memls_engine.code.linking.resolver import Resolver
from memls_engine.code.linking.sources import Sources
from memls_engine.code.linking.values import Kind, Value
from memls_engine.code.model import symbol_id

_REASONS = {Kind.NO_MEMBER: "unknown-member", Kind.NO_MODULE: "missing-import"}
_TO_MODULES = ("imports", "exports")


class Links(NamedTuple):
    """The values are lines. A source is a qualified name, and a target is a public ID."""

    edges: dict[tuple[str, str, str], list[int]]  # By source, target and relation.
    unresolved: dict[tuple[str, str, str, str], list[int]]  # By source, relation, reason and text.


def link(sources: Sources, path: str, packed: Facts) -> Links:
    declarations, uses = packed.unpack()
    resolver = Resolver(sources, path, declarations)
    links = Links({}, {})
    for use in uses:
        if use.relation == "references":
            target = _referenced(resolver, use.trail)
        else:
            value = resolver.resolve(use.trail)
            if use.relation not in _TO_MODULES:
                value = resolver.whole_export(value)
            target = node_id(value, modules=use.relation in _TO_MODULES)
            if target is None and (reason := _reason(use, value)):
                key = use.source, use.relation, reason, use.text
                links.unresolved.setdefault(key, []).extend(use.lines)
        if target and (use.relation == "calls" or target != symbol_id(path, use.source)):
            links.edges.setdefault((use.source, target, use.relation), []).extend(use.lines)
    return links


def node_id(value: Value, *, modules: bool = False) -> str | None:
    if value.kind is Kind.DECLARED:
        is_node = value.path != PRELUDE_PATH and not value.key.startswith(facts.ANONYMOUS)
        return symbol_id(value.path, value.key) if is_node else None
    if value.kind in (Kind.EXTERNAL, Kind.EXTERNAL_MEMBER):
        return External(value.path, value.key).id
    return value.path or None if modules and value.kind is Kind.MODULE else None


def _referenced(resolver: Resolver, trail: Trail) -> str | None:
    """The last node that a dotted name passes: `Color` for `Color.Red`, which is no symbol."""
    while len(trail) >= 2:
        value = resolver.resolve(trail)
        if value.kind is Kind.EXTERNAL and not value.key:
            return None
        if (target := node_id(value)) or not isinstance(trail[-1], str):
            return target
        trail = trail[:-1]
    return None


def _reason(use: Use, value: Value) -> str:
    if not use.reason or value.kind is Kind.BUILT_IN or value.path == PRELUDE_PATH:
        return ""
    if value.kind is Kind.MODULE and use.relation == "imports":  # A namespace package.
        return ""
    if value.kind is Kind.UNKNOWN:
        return use.reason
    return _REASONS.get(value.kind, "dynamic-call" if use.relation == "calls" else use.reason)
