"""Index paths: relative to the workspace, with `/`. The root folder is the empty string."""

import posixpath
from collections.abc import Iterator
from typing import Any

from memls_engine.workspace.file_types import is_test


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def joined(folder: str, relative: str) -> str:
    """A result that leaves the workspace starts with `..` or `/`, and names no indexed file."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def folders_upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def is_test_data(project: str, importing: str) -> bool:
    """Whether a project lies in a folder of tests that the folder `importing` is outside of."""
    if not is_test(f"{project}/"):
        return False
    shared = posixpath.commonpath([project, importing])
    return is_test(f"{folder_of(project).removeprefix(shared)}/")


def setting(settings: object, *keys: str) -> Any:
    """A nested value of a config file, which may have any shape at all."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, str)]
