"""The settings of `tsconfig.json` and `package.json` that steer imports."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from memls_engine.code.linking.paths import folder_of, folders_upward, joined, setting, strings
from memls_engine.code.linking.script_packages import package_folder, read_json, split_package
from memls_engine.code.linking.sources import Sources

_CONFIG_DIR = "${configDir}"


class CompilerOptions(NamedTuple):
    """Folders are index paths."""

    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""  # Of the file that sets `paths`, for when there is no `baseUrl`.
    out_dir: str | None = None
    root_dir: str | None = None
    config_dir: str = ""  # Of the file that extends all the others.

    def located(self, base: str, path: str) -> str:
        if path.startswith(_CONFIG_DIR):
            return joined(self.config_dir, "./" + path.removeprefix(_CONFIG_DIR))
        return joined(base, path)


def options_for(sources: Sources, folder: str) -> CompilerOptions:
    def find() -> CompilerOptions:
        for above in folders_upward(folder):
            for name in ("tsconfig.json", "jsconfig.json"):
                if sources.config(path := joined(above, name)) is not None:
                    return _with_references(sources, path)
        return CompilerOptions()

    return sources.remember(("options", folder), find)


def mapped(table: object, specifier: str) -> Iterator[str]:
    """The targets that `paths`, `exports` or `imports` give: exact, else the longest pattern."""
    if not isinstance(table, dict):
        return
    if specifier in table:
        yield from targets(table[specifier])
        return
    for pattern in sorted(table, key=lambda pattern: -pattern.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            matched = specifier[len(prefix) :].removesuffix(suffix)
            yield from (target.replace("*", matched) for target in targets(table[pattern]))
            return


def targets(entry: object) -> Iterator[str]:
    """Every path under any condition, in the order written."""
    pending = [entry]
    while pending:
        entry = pending.pop()
        if isinstance(entry, str):
            yield entry
        elif isinstance(entry, dict | list):
            pending += reversed(entry.values() if isinstance(entry, dict) else entry)


def _with_references(sources: Sources, path: str) -> CompilerOptions:
    """A solution file, as Vite's template has, leaves `paths` to the projects that it lists."""
    options = _options(sources, path, folder_of(path), set())
    references = setting(read_json(sources, path), "references")
    if options.paths is None and isinstance(references, list):
        for reference in strings([setting(entry, "path") for entry in references]):
            other = joined(folder_of(path), reference)
            is_beside = other.endswith(".json") and folder_of(other) == folder_of(path)
            found = _options(sources, other, options.config_dir, set()) if is_beside else options
            if found.paths is not None:
                return found
    return options


def _options(sources: Sources, path: str, config_dir: str, seen: set[str]) -> CompilerOptions:
    options = CompilerOptions(config_dir=config_dir)
    if path in seen or len(seen) > 50:
        return options
    seen.add(path)
    folder, config = folder_of(path), read_json(sources, path)
    for parent in strings(setting(config, "extends")):
        inherited = _options(sources, _extended(sources, folder, parent), config_dir, seen)
        changed = inherited._asdict().items()
        options = options._replace(
            **{k: v for k, v in changed if v is not None and k != "paths_folder"}
        )
        if inherited.paths is not None:
            options = options._replace(paths_folder=inherited.paths_folder)
    own = setting(config, "compilerOptions")
    for field, key in (("base_url", "baseUrl"), ("out_dir", "outDir"), ("root_dir", "rootDir")):
        for value in strings(setting(own, key)):
            changes: dict[str, Any] = {field: options.located(folder, value)}
            options = options._replace(**changes)
    if isinstance(paths := setting(own, "paths"), dict):
        options = options._replace(paths=paths, paths_folder=folder)
    return options


def _extended(sources: Sources, folder: str, parent: str) -> str:
    if not parent.startswith("."):
        name, rest = split_package(parent)
        package = package_folder(sources, folder, name)
        if package is None:
            return ""
        folder, parent = package, rest or "tsconfig.json"
    return joined(folder, parent if parent.endswith(".json") else f"{parent}.json")
