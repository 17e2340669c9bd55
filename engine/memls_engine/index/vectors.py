"""The passages' vectors. They have a file of their own, so a rebuild of the index keeps them."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from memls_engine.errors import DamagedIndexError
from memls_engine.index.connections import connect_writer, plain_errors
from memls_engine.index.corpora import Corpus
from memls_engine.index.folder import index_folder
from memls_engine.index.slots import file_sql, root_sql
from memls_engine.index.snapshot import Snapshot
from memls_engine.workspace.layout import Layout

# Vectors of text that is gone are kept for a while: another branch may bring it back.
_SPARE_VECTORS = 2_000


class NoteText(NamedTuple):
    digest: int
    note_title: str
    heading: str
    description: str  # Empty unless the passage opens its note.
    text: str


class VectorCache:
    """A passage's vectors as bytes, by the digest of its text."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def missing(self, digests: Collection[int]) -> set[int]:
        sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT digest FROM vectors)"
        return {digest for (digest,) in self._db.execute(sql, (json.dumps(list(digests)),))}

    def read(self, digests: Collection[int]) -> dict[int, bytes]:
        """In the order of the digests' values."""
        sql = """SELECT digest, data FROM vectors
            WHERE digest IN (SELECT value FROM json_each(?)) ORDER BY digest"""
        return dict(self._db.execute(sql, (json.dumps(list(digests)),)))

    def write(self, vectors: Mapping[int, bytes]) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())

    def prune(self, in_use: Collection[int]) -> None:
        (count,) = self._db.execute("SELECT count(*) FROM vectors").fetchone()
        if count > 2 * len(in_use) + _SPARE_VECTORS:
            sql = "DELETE FROM vectors WHERE digest NOT IN (SELECT value FROM json_each(?))"
            self._db.execute(sql, (json.dumps(list(in_use)),))


@contextmanager
def vector_cache(layout: Layout, name: str) -> Iterator[VectorCache]:
    """A damaged file is deleted before `DamagedIndexError` is raised, so a retry starts anew."""
    folder = index_folder(layout)
    file = folder.path / f"vectors-{name}.sqlite"
    try:
        with plain_errors(folder.path):
            if not file.exists():
                folder.create()
                file.touch(0o600)
            with closing(connect_writer(file)) as db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, data)")
                yield VectorCache(db)
    except DamagedIndexError:
        for damaged in (file, Path(f"{file}-journal")):
            damaged.unlink(missing_ok=True)
        raise


def passage_digests(snapshot: Snapshot, corpus: Corpus) -> dict[int, list[int]]:
    """The slots of the corpus's passages by digest, hidden ones included."""

    def read() -> dict[int, list[int]]:
        rows = snapshot.db.execute(
            """SELECT digest, passages.slot FROM passages
                CROSS JOIN nodes ON nodes.slot = passages.node WHERE nodes.type = ?""",
            (corpus.type,),
        )
        slots: dict[int, list[int]] = {}
        for digest, slot in rows:
            slots.setdefault(digest, []).append(slot)
        return slots

    return snapshot.memo(("digests", corpus.type), read)


def note_texts(snapshot: Snapshot, slots: Collection[int]) -> list[NoteText]:
    rows = snapshot.db.execute(
        f"""SELECT digest, notes.title, nodes.title,
                iif(passages.node = notes.lead AND start = 0, notes.description, ''),
                sections.text, start, stop
            FROM json_each(?) AS asked CROSS JOIN passages ON passages.slot = asked.value
            CROSS JOIN nodes ON nodes.slot = passages.node
            CROSS JOIN sections ON sections.slot = passages.node
            CROSS JOIN notes ON notes.slot = {root_sql("passages.node")}""",
        (json.dumps(list(slots)),),
    )
    return [NoteText._make((*heads, text[start:stop])) for *heads, text, start, stop in rows]


def paths_of(snapshot: Snapshot, slots: Collection[int]) -> list[str]:
    rows = snapshot.db.execute(
        f"SELECT path FROM files WHERE id IN (SELECT {file_sql('value')} FROM json_each(?))",
        (json.dumps(list(slots)),),
    )
    return [path for (path,) in rows]
