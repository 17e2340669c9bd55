"""What the index holds about nodes, beyond their names and places."""

import json
from typing import NamedTuple

from memls_engine.index.nodes import NodeRow, select_nodes
from memls_engine.index.slots import file_of, last_slot, root_of, root_sql
from memls_engine.index.snapshot import Snapshot


class NoteDetails(NamedTuple):
    frontmatter: str
    status: str
    is_lesson: bool
    valid_until: float | None


def note_details(snapshot: Snapshot, slot: int) -> NoteDetails:
    sql = "SELECT frontmatter, status, is_lesson, valid_until FROM notes WHERE slot = ?"
    return NoteDetails._make(snapshot.db.execute(sql, (root_of(slot),)).fetchone())


def markdown_of(snapshot: Snapshot, slot: int) -> str:
    """A section with its heading, or for a root the whole note, with its lines where they were."""
    last = last_slot(file_of(slot)) if slot == root_of(slot) else slot
    rows = snapshot.db.execute(
        """SELECT nodes.line, heading, text_line, text FROM sections JOIN nodes USING (slot)
            WHERE slot BETWEEN ? AND ? ORDER BY slot""",
        (slot, last),
    )
    pieces: list[str] = []
    reached = None
    for heading_line, heading, text_line, text in rows:
        for line, piece in ((heading_line, heading), (text_line, text)):
            if piece:
                pieces += ["" if reached is None else "\n" * (line - reached), piece]
                reached = line + piece.count("\n")
    return "".join(pieces)


def signature_and_doc(snapshot: Snapshot, slot: int) -> tuple[str, str]:
    sql = "SELECT signature, doc FROM symbols WHERE slot = ?"
    signature, doc = snapshot.db.execute(sql, (slot,)).fetchone()
    return signature, doc


def children_of(snapshot: Snapshot, slot: int) -> list[NodeRow]:
    condition = f"""nodes.slot > :slot AND nodes.slot <= :last
        AND coalesce(nodes.parent, {root_sql("nodes.slot")}) = :slot"""
    return select_nodes(snapshot, condition, slot=slot, last=last_slot(file_of(slot)))


def nodes_by_id(snapshot: Snapshot, node_ids: set[str]) -> dict[str, NodeRow]:
    condition = "nodes.key IN (SELECT value FROM json_each(:ids))"
    return {row.id: row for row in select_nodes(snapshot, condition, ids=json.dumps([*node_ids]))}


def note_globs(snapshot: Snapshot) -> dict[int, list[str]]:
    """The `paths:` of each note that has some, by root slot."""
    sql = f"SELECT {root_sql('slot')}, value FROM note_values WHERE field = 'path' ORDER BY slot"
    globs: dict[int, list[str]] = {}
    for note, glob in snapshot.db.execute(sql):
        globs.setdefault(note, []).append(glob)
    return globs


def code_with_prefix(snapshot: Snapshot, prefix: str, limit: int) -> list[NodeRow]:
    """Code whose name or ID starts with `prefix`, the shortest IDs first."""
    chosen = f"""SELECT slot FROM nodes WHERE type = 'code' AND slot IN (
            SELECT slot FROM symbols WHERE name >= :prefix AND name < :prefix || char(0x10FFFF)
            UNION SELECT slot FROM symbols WHERE name >= :other AND name < :other || char(0x10FFFF)
            UNION SELECT slot FROM nodes WHERE key >= :prefix AND key < :prefix || char(0x10FFFF))
        ORDER BY length(key), key LIMIT {limit:d}"""
    other = prefix[:1].swapcase() + prefix[1:]
    rows = select_nodes(snapshot, f"nodes.slot IN ({chosen})", prefix=prefix, other=other)
    return sorted(rows, key=lambda row: (len(row.id), row.id))


def permitted_slots(snapshot: Snapshot, slots: list[int]) -> set[int]:
    """Those nodes of notes that policy lets the viewer see, whether superseded or not."""
    rows = snapshot.db.execute(
        f"""SELECT asked.value FROM json_each(:slots) AS asked
            CROSS JOIN notes ON notes.slot = {root_sql("asked.value")}
            WHERE {snapshot.viewer.sees()}""",
        snapshot.viewer.parameters | {"slots": json.dumps(slots)},
    )
    return {slot for (slot,) in rows}


def is_indexed(snapshot: Snapshot, path: str) -> bool:
    """Whether the file was read as a note or as code."""
    sql = "SELECT 1 FROM files WHERE path = ? AND type != 'config' AND skipped IS NULL"
    return snapshot.db.execute(sql, (path,)).fetchone() is not None
