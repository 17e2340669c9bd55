"""`confirm`: a note is still true of its code as that is now."""

from functools import partial

from memls_engine.api.capture import ConfirmRequest, ConfirmResult
from memls_engine.capture.anchoring import files_behind
from memls_engine.capture.files import replace_note
from memls_engine.capture.writing import IndexPaths, OpenSnapshot, plan_rewrite
from memls_engine.errors import MemlsError
from memls_engine.graph.anchors import describe, judge_anchors
from memls_engine.graph.lookup import find_note
from memls_engine.index.anchor_lookups import fingerprints_now
from memls_engine.index.anchors import anchors_of_notes, flag_of
from memls_engine.index.slots import file_of, first_slot
from memls_engine.index.snapshot import Snapshot
from memls_engine.notes.editing import with_anchors
from memls_engine.notes.parsing import parse_note


def confirm(
    snapshot: OpenSnapshot,
    index: IndexPaths,
    request: ConfirmRequest,
    *,
    reveal_hidden: bool = False,
) -> ConfirmResult:
    """If any of the notes can't be confirmed, none is changed."""
    with snapshot() as state:
        notes = [find_note(state, note, reveal_hidden=reveal_hidden) for note in request.id]
        paths = [*dict.fromkeys(note.path for note in notes)]
        anchors = anchors_of_notes(state, {first_slot(file_of(note.slot)) for note in notes})
        files = {file for row in anchors for file in files_behind(state, row.note_path, row.target)}
    if files:
        index(files)  # An editor may have saved them a moment ago.
    with snapshot() as state:
        layout = state.layout
        rewrites = [plan_rewrite(layout, path, partial(_confirmed, state, path)) for path in paths]
    for rewrite in rewrites:
        if rewrite.new != rewrite.old:
            replace_note(layout, *rewrite)
    index(paths)
    return ConfirmResult(tuple(dict.fromkeys(note.id for note in notes)))


def _confirmed(snapshot: Snapshot, path: str, text: str) -> str:
    """The note with today's fingerprints, and the new IDs of code that has moved."""
    judged = judge_anchors(snapshot, path, parse_note(path, text))
    if not judged:
        raise MemlsError("it has no `about:`, so there is no code to confirm it against")
    recorded = fingerprints_now(
        snapshot, [verdict.target for _, verdict in judged if verdict.target]
    )
    changes = {}
    for anchor, verdict in judged:
        if target := verdict.target:
            written = target.id if verdict.state == "moved" else anchor.target
            changes[anchor.target] = (written, recorded.get(target.id))
        elif flag_of(snapshot.layout, verdict.state, path, anchor.target):
            raise MemlsError(f"{describe(anchor.target, verdict)}; correct `about:` first")
    return with_anchors(text, changes)
