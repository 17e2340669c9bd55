"""Which of Basic Memory's projects belong to a workspace."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memls_engine.workspace import places
from memls_engine.workspace.disk import read_json_object


def config_file() -> Path:
    default = places.user_home() / ".basic-memory"
    return places.from_environment("BASIC_MEMORY_CONFIG_DIR", default) / "config.json"


def projects(root: Path | None) -> Iterator[tuple[str, Path]]:
    """Store names and folders: the home project, the default, and one named as the workspace."""
    default = places.user_home() / "basic-memory"
    yield "basic-memory", places.from_environment("BASIC_MEMORY_HOME", default)
    config = read_json_object(config_file())
    listed = config.get("projects")
    for name, entry in listed.items() if isinstance(listed, dict) else ():
        folder = entry.get("path") if isinstance(entry, dict) else entry
        belongs = name == config.get("default_project") or (
            root and _slug(name) == _slug(root.name)
        )
        if belongs and isinstance(folder, str) and "\0" not in folder:
            if os.path.isabs(folder := os.path.expanduser(folder)):
                yield f"basic-memory-{_slug(name)}", Path(folder)


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
