"""The fingerprints that code has now."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from memls_engine.errors import UnreadableError
from memls_engine.index.anchor_targets import (
    Target,
)
from memls_engine.index.digests import digest_of
from memls_engine.text.decoding import decode
from memls_engine.workspace.layout import Layout


class Evidence:
    """Computes fingerprints on demand: few symbols have notes, so a sync doesn't hash them all."""

    def __init__(self, db: sqlite3.Connection, layout: Layout) -> None:
        self.db = db
        self.layout = layout
        self.computed: dict[int, str] = {}  # By slot: those that the index doesn't hold yet.
        self._known: dict[int, str | None] = {}

    def load(self, targets: Iterable[Target]) -> None:
        """Get many fingerprints ready, parsing each file once at most."""
        new = {t.slot: t for t in targets if t.is_code and t.slot not in self._known}
        if not new:
            return
        sql = "SELECT slot, value FROM fingerprints WHERE slot IN (SELECT value FROM json_each(?))"
        self._known |= dict.fromkeys(new) | dict(self.db.execute(sql, (json.dumps([*new]),)))
        unknown = defaultdict(list)
        for slot, target in new.items():
            if self._known[slot] is None:
                unknown[target.path].append(target)
        for path, in_file in unknown.items():
            self._compute(path, in_file)

    def fingerprint(self, target: Target) -> str | None:
        """None for a note, or while the file on disk is ahead of the index."""
        self.load([target])
        return self._known.get(target.slot)

    def with_fingerprint(self, targets: list[Target], fingerprint: str) -> list[Target]:
        self.load(targets)
        return [target for target in targets if self._known.get(target.slot) == fingerprint]

    def _compute(self, path: str, targets: list[Target]) -> None:
        from memls_engine.code.fingerprints import fingerprints

        (indexed,) = self.db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
        try:
            content = self.layout.read(path)
        except (OSError, UnreadableError):
            return  # It has changed since it was indexed, so another sync follows.
        if digest_of(self.layout, path, content) == indexed:
            values = fingerprints(path, decode(content).text, [target.name for target in targets])
            found = {
                target.slot: values[target.name] for target in targets if target.name in values
            }
            self.computed |= found
            self._known |= found
