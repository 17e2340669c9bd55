"""Modules, and the names that they give."""

from memls_engine.code import facts
from memls_engine.code.facts import Declaration, Trail
from memls_engine.code.linking import python_modules, script_modules
from memls_engine.code.linking.sources import Sources
from memls_engine.code.linking.values import NO_MODULE, Kind, Value


def find_module(sources: Sources, family: str, importer: str, specifier: str) -> Value:
    """An empty specifier is the importer itself."""
    if family == "python":
        if specifier:
            return python_modules.find_module(sources, importer, specifier)
        stem, _, name = importer.rpartition("/")
        return Value(Kind.MODULE, importer, stem if name.startswith("__init__.") else importer)
    if not specifier:
        return Value(Kind.MODULE, importer)
    return script_modules.find_module(sources, importer, specifier) if family else NO_MODULE


def find_passed_on(
    sources: Sources, family: str, module: str, name: str
) -> list[tuple[str, Trail]]:
    """The files and trails behind a name that `module` gets by `export *` or `import *`."""
    return sources.remember(("star", module, name), lambda: _search(sources, family, module, name))


def _search(sources: Sources, family: str, module: str, name: str) -> list[tuple[str, Trail]]:
    origins = []
    pending, seen = [module], {module}
    while pending:
        path = pending.pop()
        file = Declaration(*sources.declarations(path).get(facts.FILE_KEY, ()))
        if path != module and not _is_public(family, file, name):
            continue
        if path != module and file.members and name in file.members:
            origins.append((path, file.members[name]))
            if family == "python":  # There the last import wins.
                break
            continue
        for star in reversed(file.bases):
            origin = find_module(sources, family, path, star[1])
            if origin.kind is Kind.MODULE and origin.path and origin.path not in seen:
                seen.add(origin.path)
                pending.append(origin.path)
    return origins


def _is_public(family: str, file: Declaration, name: str) -> bool:
    if family != "python":
        return name not in ("default", facts.WHOLE_EXPORT)
    return not name.startswith("_") if file.public is None else name in file.public
