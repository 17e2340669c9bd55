"""`remember`: one new note, anchored to code and replacing an older note if asked."""

from memls_engine.api.capture import RememberRequest, Written
from memls_engine.capture.anchoring import anchors_for
from memls_engine.capture.credentials import find_credential
from memls_engine.capture.files import replace_note
from memls_engine.capture.similar import similar_notes
from memls_engine.capture.writing import (
    IndexPaths,
    OpenSnapshot,
    make_searchable,
    read_note,
    today,
    write_note,
)
from memls_engine.errors import MemlsError, UsageError
from memls_engine.graph.lookup import find_note
from memls_engine.index.anchor_homes import workspace_names
from memls_engine.index.anchors import lead_of
from memls_engine.index.details import note_details
from memls_engine.index.snapshot import Snapshot
from memls_engine.notes.composing import body_text, compose_note, one_line, title_of
from memls_engine.notes.editing import with_status
from memls_engine.notes.origins import origin_of
from memls_engine.text.decoding import unify_line_ends
from memls_engine.workspace.layout import Layout


def remember(
    snapshot: OpenSnapshot,
    index: IndexPaths,
    request: RememberRequest,
    *,
    reveal_hidden: bool = False,
) -> Written:
    body = body_text(unify_line_ends(request.text))
    if not body:
        raise UsageError("there is nothing to remember: the text is empty")
    title = one_line(request.title or "") or title_of(body)
    tags = [*filter(None, dict.fromkeys(one_line(tag).lstrip("#") for tag in request.tag))]
    if not request.force:
        _refuse_credentials(body, "\n".join([title, *tags]))

    about = anchors_for(snapshot, index, request.about)
    with snapshot() as state:
        layout, boundary = state.layout, state.viewer.boundary
        old_id, mark_old = _superseded(state, request, reveal_hidden)
        similar = similar_notes(state, title, body)
    similar = tuple(note for note in similar if old_id not in (note.id, note.path))

    fields = {
        "title": title,
        "kind": request.kind,
        # A personal note is seen from every workspace, so it says whose code it is about.
        "project": next(iter(workspace_names(layout)), None)
        if request.personal and about
        else None,
        # What an agent learns within a boundary of its own stays there.
        "boundary": boundary if boundary != layout.settings.boundary else None,
        # A bare file name would be looked for beside the new note first.
        "supersedes": f"/{old_id}" if old_id and "/" not in old_id else old_id,
    }
    text = compose_note(fields, body, created=today(), tags=tags, about=about)
    paths = [write_note(layout, title, text, personal=request.personal)]
    notices = [
        f"near-duplicate of {note.id} ({note.title}); --supersedes replaces a note"
        for note in similar
    ]
    if old_id is not None and mark_old:
        paths.append(old_id)
        notices += _mark_superseded(layout, old_id, paths[0])
    notices += make_searchable(snapshot, index, paths)
    return Written(paths[0], paths[0], layout.uri(paths[0]), (*about,), similar, (*notices,))


def _refuse_credentials(body: str, fields: str) -> None:
    if found := find_credential(body):
        where = f"line {found[1]} of the text"
    elif found := find_credential(fields):
        where = "the title or a tag"
    else:
        return
    advice = "say where it is kept instead, or pass --force"
    raise MemlsError(f"not saved: {where} seems to hold a credential ({found[0]}); {advice}")


def _superseded(
    snapshot: Snapshot, request: RememberRequest, reveal_hidden: bool
) -> tuple[str | None, bool]:
    """The ID that the new note replaces, and whether that note's own file should say so too."""
    if request.supersedes is None:
        return None, False
    old = find_note(snapshot, request.supersedes, reveal_hidden=reveal_hidden)
    if old.id != old.path and old.slot != lead_of(snapshot, old.slot):
        return old.id, False  # One section of a longer note.
    store = snapshot.layout.store_of(old.path)
    origin = origin_of(old.path, store.format if store else "", personal=False)
    has_frontmatter = bool(note_details(snapshot, old.slot).frontmatter)
    is_ours = origin.format == "memls" or (
        origin.format == "markdown" and not store and has_frontmatter
    )
    # A personal opinion doesn't retire a note for the whole team.
    return old.path, is_ours and not (request.personal and store is None)


def _mark_superseded(layout: Layout, old: str, new: str) -> list[str]:
    """For those who read the old file. The new note's `supersedes:` has retired it already."""
    try:
        original = read_note(layout, old)
        replace_note(layout, *original.edited(lambda text: with_status(text, "superseded", new)))
    except MemlsError as error:
        return [f"{old} is superseded, but its file doesn't say so: {error}"]
    return []
