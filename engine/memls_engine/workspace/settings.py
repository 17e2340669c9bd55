"""Settings: the workspace's `.memls.toml` over the user's `config.toml`."""

import os
from pathlib import Path
from typing import NamedTuple

from memls_engine.errors import MemlsError

WORKSPACE_FILE = ".memls.toml"
USER_FILE = "config.toml"

_SWITCH = {"1": True, "true": True, "yes": True, "on": True}
_SWITCH |= {"0": False, "false": False, "no": False, "off": False}


class NamedStore(NamedTuple):
    """A folder that the user's settings add as a store."""

    name: str
    path: Path
    format: str | None = None
    personal: bool = True
    workspaces: tuple[Path, ...] = ()  # Where it applies; empty for everywhere.


class Settings(NamedTuple):
    exclude: tuple[str, ...] = ()
    boundary: str | None = None
    semantic: bool = False
    model: str | None = None  # A hub name or a folder; None for the default model.
    named_stores: tuple[NamedStore, ...] = ()
    stores_off: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()  # One line for each setting that was passed over.


def load_settings(root: Path | None, home: Path) -> Settings:
    settings = _overlay(Settings(), home / USER_FILE, trusted=True)
    if root is not None:
        settings = _overlay(settings, root / WORKSPACE_FILE, trusted=False)
    if switch := os.environ.get("MEMLS_SEMANTIC", "").strip().lower():
        if switch not in _SWITCH:
            raise MemlsError(f"MEMLS_SEMANTIC must be 1 or 0, not {switch!r}")
        settings = settings._replace(semantic=_SWITCH[switch])
    return settings


def _overlay(settings: Settings, file: Path, trusted: bool) -> Settings:
    if not os.path.lexists(file):
        return settings
    from memls_engine.workspace.settings_file import SettingsFile

    return SettingsFile(file, trusted).over(settings)
