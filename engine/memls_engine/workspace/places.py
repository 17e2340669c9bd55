"""The user's folders."""

import os
import sys
from pathlib import Path

from memls_engine.workspace.disk import real


def user_home() -> Path:
    return Path(os.path.expanduser("~"))


def from_environment(variable: str, default: Path) -> Path:
    value = os.environ.get(variable)
    return Path(os.path.expanduser(value)) if value else default


def absolute_folder(setting: object) -> Path | None:
    """A folder that another tool's settings name, if the value can be one."""
    if not isinstance(setting, str) or "\0" in setting:
        return None
    folder = Path(os.path.expanduser(setting))
    return folder if folder.is_absolute() else None


def xdg_data() -> Path:
    return from_environment("XDG_DATA_HOME", user_home() / ".local/share")


def xdg_config() -> Path:
    return from_environment("XDG_CONFIG_HOME", user_home() / ".config")


def memls_home() -> Path:
    """The personal store, which also holds the user's settings."""
    return _own_folder("MEMLS_HOME", xdg_data(), "user_data_dir")


def cache_folder() -> Path:
    xdg_cache = from_environment("XDG_CACHE_HOME", user_home() / ".cache")
    return _own_folder("MEMLS_CACHE_DIR", xdg_cache, "user_cache_dir")


def _own_folder(variable: str, xdg_folder: Path, platform_folder: str) -> Path:
    # On Linux platformdirs gives the XDG folder too, and importing it slows every command.
    if os.environ.get(variable) or sys.platform == "linux":
        return real(from_environment(variable, xdg_folder / "memls"))
    import platformdirs

    folders = platformdirs.PlatformDirs("memls", appauthor=False)
    return real(getattr(folders, platform_folder))
