"""Folders of notes beside the workspace: the personal store, other tools', and named ones."""

from pathlib import Path
from typing import NamedTuple

from memls_engine.workspace.settings import Settings

PERSONAL = "personal"
KNOWN_STORES = (PERSONAL,)
FORMATS = ("markdown",)


class Store(NamedTuple):
    name: str  # Its files have the paths `@name/...`.
    root: Path  # Need not exist yet.
    format: str
    personal: bool  # Its notes default to the personal audience.
    entries: tuple[str, ...] = ()  # The names in `root` that belong to it; empty for all.
    follows_links: bool = False  # A linked file is read, as dotfile managers need.
    named: bool = False  # It comes from the user's settings.

    def holds(self, inside: str) -> bool:
        """Whether a path from `root` belongs to the store."""
        return not self.entries or inside.partition("/")[0] in self.entries


def find_stores(root: Path | None, home: Path, settings: Settings) -> tuple[Store, ...]:
    return (Store(PERSONAL, home, "memls", personal=True),)
