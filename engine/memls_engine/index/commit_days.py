"""The day of the last commit, for notes that state no date of their own."""

import json
import sqlite3
from collections import defaultdict

from memls_engine.index.connections import read_meta, write_meta
from memls_engine.index.slots import SLOT_BITS
from memls_engine.workspace import git
from memls_engine.workspace.layout import Layout

_NEVER_COMMITTED = ""


def update_commit_days(
    db: sqlite3.Connection, layout: Layout, heads: dict[str, str | None]
) -> bool:
    """Ask Git about new notes, and about all when a HEAD has moved. True if anything changed."""
    indexed_heads = json.loads(read_meta(db).get("heads", "{}"))
    moved = heads != indexed_heads
    if moved:
        # A repository that came or went changes which one a note belongs to.
        db.execute("UPDATE files SET committed = NULL WHERE committed IS NOT NULL")
        write_meta(
            db,
            head=heads.get(""),
            heads=json.dumps(heads),
            repositories=json.dumps([folder for folder in heads if folder]),
        )
    if layout.root is None or not any(heads.values()):
        return moved

    for folder, paths in _undated_by_repository(db, heads).items():
        prefix = f"{folder}/" if folder else ""
        inside = [path.removeprefix(prefix) for path in paths]
        days = git.last_commit_days(layout.root / folder, inside) if heads[folder] else {}
        db.executemany(
            "UPDATE files SET committed = ? WHERE path = ?",
            [(days.get(path, _NEVER_COMMITTED), prefix + path) for path in inside],
        )
    return moved


def _undated_by_repository(
    db: sqlite3.Connection, heads: dict[str, str | None]
) -> dict[str, list[str]]:
    rows = db.execute(
        f"""SELECT path FROM files INDEXED BY files_unasked
            JOIN notes ON notes.slot = files.id << {SLOT_BITS}
            WHERE committed IS NULL AND type = 'note' AND store = ''
            AND notes.created IS NULL AND notes.updated IS NULL"""
    )
    deepest_first = sorted(filter(None, heads), key=len, reverse=True)
    grouped = defaultdict(list)
    for (path,) in rows:
        owner = next((folder for folder in deepest_first if path.startswith(f"{folder}/")), "")
        grouped[owner].append(path)
    return grouped
