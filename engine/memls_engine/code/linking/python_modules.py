"""Which file a Python import means."""

import sys
import tomllib
from collections.abc import Iterator
from functools import lru_cache

from memls_engine.code.linking.paths import folder_of, folders_upward, joined, setting, strings
from memls_engine.code.linking.sources import Sources
from memls_engine.code.linking.values import NO_MODULE, Kind, Value

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def find_module(sources: Sources, importer: str, specifier: str) -> Value:
    folder = folder_of(importer)
    name = specifier.lstrip(".")
    if dots := len(specifier) - len(name):
        stem = joined(folder, "../" * (dots - 1) + name.replace(".", "/"))
        if not name:
            return module_at(sources, stem) or Value(Kind.MODULE, "", stem)
        return module_at(sources, stem) or _namespace_at(sources, stem) or NO_MODULE
    found = sources.remember((folder, name), lambda: _absolute(sources, folder, name))
    # In `redis.py`, `import redis` means the dependency.
    return _external(name) if found.path == importer and "." not in name else found


def module_at(sources: Sources, stem: str) -> Value | None:
    def find() -> Value | None:
        for suffix in _SUFFIXES:
            if sources.exists(path := (stem + suffix).lstrip("/")):
                return Value(Kind.MODULE, path, stem if suffix.startswith("/") else path)
        return None

    return sources.remember(("module at", stem), find)


def submodule(sources: Sources, package: Value, name: str) -> Value | None:
    if package.path and package.key == package.path:
        return None
    stem = joined(package.key, name)
    return module_at(sources, stem) or _namespace_at(sources, stem)


def _namespace_at(sources: Sources, stem: str) -> Value | None:
    """A package with no `__init__.py`."""
    return Value(Kind.MODULE, "", stem) if sources.has_python_under(stem) else None


def _absolute(sources: Sources, folder: str, name: str) -> Value:
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names:  # Only a script's own folder comes before the library.
        roots = [] if _is_package(sources, folder) else [folder]
    else:
        roots = sources.remember(("roots", folder), lambda: _roots(sources, folder))
    for root in roots:
        if found := module_at(sources, joined(root, name.replace(".", "/"))):
            return found
        if (package := module_at(sources, joined(root, top))) and package.key != package.path:
            return _namespace_at(sources, joined(root, name.replace(".", "/"))) or NO_MODULE
    if top not in sys.stdlib_module_names:
        for root in roots:
            if found := _namespace_at(sources, joined(root, name.replace(".", "/"))):
                return found
    return _external(name)


def _external(name: str) -> Value:
    package, _, rest = name.partition(".")
    return Value(Kind.EXTERNAL, package, rest)


def _roots(sources: Sources, folder: str) -> list[str]:
    """The folders that are on `sys.path` when the file runs: its own project's first."""
    roots: list[str] = []
    for above in folders_upward(folder):
        if _is_package(sources, above):
            roots = [root for root in roots if root == folder]
        else:
            roots += [above, joined(above, "src"), *_configured_roots(sources, above)]
    for manifest in (*sources.manifests("pyproject.toml"), *sources.manifests("setup.cfg")):
        project = folder_of(manifest)
        roots += [joined(project, "src"), *_configured_roots(sources, project), project]
    return list(dict.fromkeys(roots))


def _is_package(sources: Sources, folder: str) -> bool:
    return sources.exists(joined(folder, "__init__.py"))


def _configured_roots(sources: Sources, folder: str) -> Iterator[str]:
    text = sources.config(joined(folder, "pyproject.toml"))
    return (joined(folder, root) for root in (_declared_roots(text) if text else ()))


@lru_cache(maxsize=64)
def _declared_roots(pyproject: str) -> tuple[str, ...]:
    try:
        tool = tomllib.loads(pyproject).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError):
        return ()  # As if there were no settings, which is what the build tools' defaults mean.
    hatch = setting(tool, "hatch", "build", "targets", "wheel", "packages")
    poetry = setting(tool, "poetry", "packages")
    return (
        *(folder_of(package) for package in strings(hatch)),
        *strings([setting(entry, "from") for entry in poetry] if isinstance(poetry, list) else []),
        *strings(setting(tool, "setuptools", "package-dir", "")),
        *strings(setting(tool, "setuptools", "packages", "find", "where")),
        *strings(setting(tool, "maturin", "python-source")),
        *strings(setting(tool, "pytest", "ini_options", "pythonpath")),
    )
