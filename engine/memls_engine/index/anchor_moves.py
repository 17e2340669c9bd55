"""Where the code of a symbol or file that has vanished turns up again."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, zip_longest

from memls_engine.index.anchor_evidence import Evidence
from memls_engine.index.anchor_targets import (
    Target,
    last_name,
    select_targets,
    target_by_id,
    targets_named,
)
from memls_engine.index.slots import SLOT_BITS

# Each candidate's file has to be parsed again, so the search is bounded.
_MAX_NAMESAKES = 30
_NEIGHBOURS_EACH_WAY = 10
_MAX_NEIGHBOUR_LINES = 5_000
# Shorter code, such as `return None`, is often the same by chance.
_DISTINCTIVE_LINES = 3


class Moves:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._db = evidence.db
        self._files: dict[tuple[str, bool], dict[str | None, list[Target]]] = {}

    def find(self, path: str, name: str, fingerprint: str) -> Target | None:
        """The one place that now has the code of `path::name`. No name means the whole file."""
        for same in self._matches(path, name, fingerprint):
            if same := [target for target in same if self._is_plausible(path, name, target)]:
                same = [target for target in same if target.name == name] or same
                return same[0] if len(same) == 1 else None
        return None

    def _matches(self, path: str, name: str, fingerprint: str) -> Iterator[list[Target]]:
        """Moved; renamed; then both at once."""
        yield self._evidence.with_fingerprint(self._namesakes(path, name), fingerprint)
        yield self._by_fingerprint(path, bool(name)).get(fingerprint, [])
        files = (self._by_fingerprint(near, bool(name)) for near in self._neighbours(path))
        yield [target for file in files for target in file.get(fingerprint, [])]

    def _is_plausible(self, path: str, name: str, found: Target) -> bool:
        if found.line_count >= _DISTINCTIVE_LINES or found.name == name:
            return True
        owner, new_owner = name.rpartition(".")[0], found.name.rpartition(".")[0]
        if owner == new_owner:
            return found.path == path
        owner_is_gone = target_by_id(self._db, f"{path}::{owner}") is None
        return owner_is_gone and last_name(found.name) == last_name(name)

    def _namesakes(self, path: str, name: str) -> list[Target]:
        def distance(target: Target) -> tuple[bool, int]:
            return target.name != name, -len(posixpath.commonprefix([target.path, path]))

        named = targets_named(self._db, last_name(name) or posixpath.basename(path))
        alike = [target for target in named if bool(target.name) == bool(name)]
        return sorted(alike, key=distance)[:_MAX_NAMESAKES]

    def _neighbours(self, path: str) -> Iterator[str]:
        """The code files next to `path` in the order of paths, the nearest first."""
        code_files = f"""SELECT path, end_line FROM files
            CROSS JOIN nodes ON nodes.slot = files.id << {SLOT_BITS} WHERE files.type = 'code'"""
        sides = [
            self._db.execute(
                f"{code_files} AND {side} LIMIT {_NEIGHBOURS_EACH_WAY}", (path,)
            ).fetchall()
            for side in ("path > ? ORDER BY path", "path < ? ORDER BY path DESC")
        ]
        budget = _MAX_NEIGHBOUR_LINES
        for near, lines in filter(None, chain.from_iterable(zip_longest(*sides))):
            if lines <= budget:
                budget -= lines
                yield near

    def _by_fingerprint(self, path: str, symbols: bool) -> dict[str | None, list[Target]]:
        """A file's symbols, or else the file itself."""
        if (path, symbols) not in self._files:
            condition = f"""files.path = ? AND nodes.type = 'code' AND nodes.slot
                BETWEEN files.id << {SLOT_BITS} AND (files.id + 1 << {SLOT_BITS}) - 1"""
            in_file = select_targets(self._db, condition, path)
            targets = [target for target in in_file if bool(target.name) == symbols]
            self._evidence.load(targets)
            found = self._files[path, symbols] = defaultdict(list)
            for target in targets:
                found[self._evidence.fingerprint(target)].append(target)
        return self._files[path, symbols]
