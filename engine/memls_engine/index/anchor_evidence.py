"""The fingerprints that code has now, and where a vanished symbol's fingerprint turns up."""

import posixpath
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator

from memls_engine.errors import UnreadableError
from memls_engine.index.anchor_targets import (
    Target,
    last_name,
    select_targets,
    target_by_id,
    targets_named,
)
from memls_engine.index.digests import digest_of
from memls_engine.index.slots import SLOT_BITS
from memls_engine.text.decoding import decode
from memls_engine.workspace.layout import Layout

# Each candidate's file has to be parsed again, so the search for a moved symbol is bounded.
_MAX_NAMESAKES = 30
_NEIGHBOURS_EACH_WAY = 10
# Shorter code, such as `return None`, is often the same by chance.
_DISTINCTIVE_LINES = 3


class Evidence:
    """Computes fingerprints on demand: few symbols have notes, so a sync doesn't hash them all."""

    def __init__(self, db: sqlite3.Connection, layout: Layout) -> None:
        self.db = db
        self.layout = layout
        self.computed: dict[int, str] = {}  # By slot: those that the index doesn't hold yet.
        self._known: dict[int, str | None] = {}
        self._in_file: dict[str, list[Target]] = {}

    def load(self, targets: Iterable[Target]) -> None:
        """Get many fingerprints ready, parsing each file once at most."""
        unknown = defaultdict(list)
        for target in targets:
            if target.is_code and target.slot not in self._known:
                sql = "SELECT value FROM fingerprints WHERE slot = ?"
                row = self.db.execute(sql, (target.slot,)).fetchone()
                self._known[target.slot] = row[0] if row else None
                if row is None:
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

    def find_moved(self, path: str, name: str, fingerprint: str) -> Target | None:
        """The one place that now has the code of `path::name`. No name means the whole file."""
        for candidates in self._candidates(path, name):
            alike = [target for target in candidates if bool(target.name) == bool(name)]
            same = self.with_fingerprint(alike, fingerprint)
            same = [target for target in same if self._is_plausible(path, name, target)]
            if same:
                return same[0] if len(same) == 1 else None
        return None

    def _candidates(self, path: str, name: str) -> Iterator[list[Target]]:
        """Moved; renamed; then both at once."""
        namesakes = targets_named(self.db, last_name(name) or posixpath.basename(path))
        namesakes.sort(key=lambda target: -len(posixpath.commonprefix([target.path, path])))
        yield namesakes[:_MAX_NAMESAKES]
        yield self._targets_in(path)
        yield [target for near in self._neighbours(path) for target in self._targets_in(near)]

    def _is_plausible(self, path: str, name: str, found: Target) -> bool:
        if found.line_count >= _DISTINCTIVE_LINES or found.name == name:
            return True
        owner, new_owner = name.rpartition(".")[0], found.name.rpartition(".")[0]
        if owner == new_owner:
            return found.path == path
        owner_is_gone = target_by_id(self.db, f"{path}::{owner}") is None
        return owner_is_gone and last_name(found.name) == last_name(name)

    def _neighbours(self, path: str) -> list[str]:
        code_files = "SELECT path FROM files WHERE type = 'code' AND skipped IS NULL"
        return [
            near
            for side in ("path < ? ORDER BY path DESC", "path > ? ORDER BY path")
            for (near,) in self.db.execute(
                f"{code_files} AND {side} LIMIT {_NEIGHBOURS_EACH_WAY}", (path,)
            ).fetchall()
        ]

    def _targets_in(self, path: str) -> list[Target]:
        if path not in self._in_file:
            condition = f"""files.path = ? AND nodes.type = 'code' AND nodes.slot
                BETWEEN files.id << {SLOT_BITS} AND (files.id + 1 << {SLOT_BITS}) - 1"""
            self._in_file[path] = select_targets(self.db, condition, path)
        return self._in_file[path]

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
