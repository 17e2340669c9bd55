"""The least that the work can cost: plain `sqlite3`, and a bare tree-sitter parse."""

import sqlite3
import time
from contextlib import closing

import tree_sitter
import tree_sitter_python

from memls_engine.text.english import STOP_WORDS


def sections_of(home):
    """The title and text of each section in the index under `home`."""
    with closing(sqlite3.connect(next(home.glob("cache/indexes/*/*.db")))) as db:
        return db.execute(
            """SELECT title, text FROM nodes JOIN sections USING (slot)
                WHERE level > 0 OR text != '' ORDER BY key"""
        ).fetchall()


def insert(sections, file):
    """Seconds to put the sections into an FTS5 table."""
    file.unlink(missing_ok=True)
    started = time.perf_counter()
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("CREATE VIRTUAL TABLE s USING fts5(title, text, tokenize='porter unicode61')")
        db.executemany("INSERT INTO s VALUES (?, ?)", sections)
    return time.perf_counter() - started


def query(queries, file):
    """Seconds for each OR query, top 50 by bm25, without its stop words."""
    seconds = []
    with closing(sqlite3.connect(file)) as db:
        for text in queries * 2:
            words = text.lower().split()
            kept = [word for word in words if word not in STOP_WORDS] or words
            match = " OR ".join(f'"{word}"' for word in dict.fromkeys(kept))
            started = time.perf_counter()
            sql = "SELECT rowid FROM s WHERE s MATCH ? ORDER BY bm25(s) LIMIT 50"
            db.execute(sql, (match,)).fetchall()
            seconds.append(time.perf_counter() - started)
    return seconds[len(queries) :]


def parse(folder):
    """Seconds to parse the Python files on one core, and their number of lines."""
    sources = [file.read_bytes() for file in folder.rglob("*.py")]
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    started = time.perf_counter()
    for source in sources:
        parser.parse(source)
    return time.perf_counter() - started, sum(source.count(b"\n") for source in sources)
