"""The files that make a folder a project, and the names that they give it."""

import json
import re

from memls_engine.workspace.file_types import MANIFEST_EXTENSIONS, MANIFEST_NAMES

_LONGEST_NAME = 214  # npm's limit.

# A search may need every project's name, and loading a TOML parser would slow it by a tenth.
_TOML_NAME = (
    r"(?m)^\[(?:project|tool\.poetry|package|metadata)\].*+\n(?:(?!\[).*+\n)*?"
    r"""[ \t]*+name[ \t]*+=[ \t]*+["']?([^"'\s]+)"""
)
_NAME_PATTERNS = {
    "pyproject.toml": _TOML_NAME,
    "Cargo.toml": _TOML_NAME,
    "setup.cfg": _TOML_NAME,
    "go.mod": r'(?m)^module[ \t]++"?([^"\s]+)',
}


def manifest_rank(path: str) -> int | None:
    """Of several manifests in a folder, the lowest names the project. None: not a manifest."""
    name = path.rpartition("/")[2]
    if name in MANIFEST_NAMES:
        return MANIFEST_NAMES.index(name)
    return len(MANIFEST_NAMES) if name.endswith(MANIFEST_EXTENSIONS) else None


def declared_name(path: str, text: str) -> str | None:
    file_name = path.rpartition("/")[2]
    if file_name.endswith(MANIFEST_EXTENSIONS):
        name: object = file_name.rpartition(".")[0]
    elif file_name.endswith(".json"):
        name = _json_name(text)
    else:
        found = file_name in _NAME_PATTERNS and re.search(_NAME_PATTERNS[file_name], text)
        name = found[1] if found else None
    usable = isinstance(name, str) and len(name) <= _LONGEST_NAME and name.isprintable()
    return str(name) if usable else None


def _json_name(text: str) -> object:
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):  # Half edited; the folder's name will do meanwhile.
        return None
    return manifest.get("name") if isinstance(manifest, dict) else None
