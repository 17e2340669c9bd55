"""What a file is, going by its path."""

import re
from typing import Literal

from memls_engine.workspace.languages import LANGUAGES

FileType = Literal["note", "code", "config"]

NOTE_EXTENSIONS = (".md", ".markdown", ".mdx", ".mdc")

# A folder with one of these is a project.
MANIFEST_NAMES = (
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "setup.cfg",
    "setup.py",
    "deno.json",
    "composer.json",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
)
MANIFEST_EXTENSIONS = (".csproj", ".gemspec")

_BY_EXTENSION: dict[str, FileType] = {
    **{extension: "code" for language in LANGUAGES for extension in language.extensions},
    **dict.fromkeys((*NOTE_EXTENSIONS, ".cursorrules", ".clinerules"), "note"),
    **dict.fromkeys(MANIFEST_EXTENSIONS, "config"),
}
_CONFIG_NAMES = frozenset((*MANIFEST_NAMES, "pnpm-workspace.yaml"))
# `tsconfig.base.json`, or any JSON in a package of shared settings such as `typescript-config`.
_COMPILER_SETTINGS = (
    r"(?:[tj]s|typescript)-?configs?(?:[^/]*|/[^/]+)\.json$|config[^/]*/base\.json$"
)
_TEST = (
    r"(?:^|/)(?:(?:[Tt]ests?|__tests__|__mocks__|spec|e2e|testdata|[^/]+\.Tests?)/"
    r"|(?:test_[^/]*|conftest|tests?)\.\w+$)"
    r"|(?:[._-](?:test|spec)|_tests|_unittest)\.\w+$|Tests?\.(?:java|cs)$"
)


def file_type(path: str) -> FileType | None:
    extension = path[path.rfind(".") :].lower()
    if known := _BY_EXTENSION.get(extension):
        return known
    if path.rpartition("/")[2] in _CONFIG_NAMES:
        return "config"
    if extension == ".json" and "config" in path and re.search(_COMPILER_SETTINGS, path):
        return "config"
    return None


def is_test(path: str) -> bool:
    """Whether a file is a test or a test's data. A note is one only by its folder."""
    if file_type(path) == "note":
        # For prose, `spec/` holds specifications.
        return bool(re.search(r"(?:^|/)(?:[Tt]ests?|__tests__|testdata)/", path))
    return bool(re.search(_TEST, path))
