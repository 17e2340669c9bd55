"""From a file on disk to its rows. It touches no database, so any process can do it."""

import time
from typing import NamedTuple

from memls_engine.errors import UnreadableError
from memls_engine.index import fulltext
from memls_engine.index.digests import digest_of
from memls_engine.index.plan import UNTRUSTED_STAMP, Change
from memls_engine.index.slots import Rows, first_slot
from memls_engine.text.decoding import decode
from memls_engine.workspace.discovery import file_type, is_test
from memls_engine.workspace.layout import Layout


class Task(NamedTuple):
    change: Change
    file_id: int  # The id that the file gets if its content is new.
    known_digest: bytes | None


class FileRow(NamedTuple):
    id: int
    path: str
    store: str
    type: str
    is_test: bool
    stamp: str
    digest: bytes | None
    modified: str
    skipped: str | None


class Prepared(NamedTuple):
    """What a run of tasks found."""

    written: list[FileRow]
    rows: Rows
    touched: list[tuple[str, str, str]]  # Path, stamp and day of files with the same content.
    vanished: list[str]

    @property
    def file_count(self) -> int:
        return len(self.written) + len(self.touched) + len(self.vanished)


def prepare(layout: Layout, tasks: list[Task]) -> Prepared:
    prepared = Prepared([], {}, [], [])
    for task in tasks:
        _prepare_file(layout, task, prepared)
    return prepared


def _prepare_file(layout: Layout, task: Task, prepared: Prepared) -> None:
    path, stamp, _, mtime, skipped = task.change
    kind = file_type(path) or "note"
    digest = None
    if skipped is None:
        try:
            content = layout.read(path)
            digest = digest_of(layout, path, content)
            if digest == task.known_digest:
                prepared.touched.append((path, stamp, _day(mtime)))
                return
            for table, rows in _rows(layout, kind, path, content, task.file_id).items():
                prepared.rows.setdefault(table, []).extend(rows)
        except (FileNotFoundError, NotADirectoryError):
            prepared.vanished.append(path)
            return
        except UnreadableError as error:
            skipped = str(error)
        except OSError as error:
            # The cause may pass without any change to the file, so try again next time.
            skipped, stamp = f"it can't be read: {error.strerror}", UNTRUSTED_STAMP
        except Exception as error:  # One bad file never stops the rest, even if the fault is ours.
            skipped = f"memls failed on it; please report this: {error!r:.200}"
    store = layout.store_of(path)
    prepared.written.append(
        FileRow(
            task.file_id,
            path,
            store.name if store else "",
            kind,
            is_test(path),
            stamp,
            digest,
            _day(mtime),
            skipped,
        )
    )


def _rows(layout: Layout, kind: str, path: str, content: bytes, file_id: int) -> Rows:
    text, slot = decode(content).text, first_slot(file_id)
    if kind == "note":
        return _note_rows(layout, slot, path, text)
    if kind == "code":
        return _code_rows(slot, path, text)
    return {"configs": [(slot, text)]}


# The parsers load on first use: a saved note must not pay for tree-sitter, nor the reverse.
def _note_rows(layout: Layout, slot: int, path: str, text: str) -> Rows:
    from memls_engine.index.note_rows import note_rows
    from memls_engine.notes.parsing import parse_note

    store = layout.store_of(path)
    note = parse_note(path, text, store.format if store else "", bool(store and store.personal))
    if note.fields.recall == "never":
        return {}
    return note_rows(slot, path, note) | fulltext.note_term_rows(slot, path, note)


def _code_rows(slot: int, path: str, text: str) -> Rows:
    from memls_engine.code.parsing import parse_code
    from memls_engine.index.code_rows import code_rows

    source = parse_code(path, text)
    return code_rows(slot, path, source) | fulltext.code_term_rows(slot, path, source)


def _day(mtime: float) -> str:
    plausible = min(max(mtime, 0), 32_000_000_000)  # Archives hold times that Windows refuses.
    return time.strftime("%Y-%m-%d", time.localtime(plausible))
