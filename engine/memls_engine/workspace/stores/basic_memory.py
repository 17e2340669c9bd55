"""Which of Basic Memory's projects belong to a workspace."""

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
        folder = places.absolute_folder(entry.get("path") if isinstance(entry, dict) else entry)
        is_namesake = root is not None and _slug(name) == _slug(root.name)
        if folder and (is_namesake or name == config.get("default_project")):
            yield f"basic-memory-{_slug(name)}", folder


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
