"""The edits that keep links and anchors true when files or folders are about to move."""

import posixpath
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from memls_engine.editor.buffers import line_at
from memls_engine.editor.link_frontmatter import SUCCESSIONS, Item, frontmatter_edits
from memls_engine.editor.link_moves import (
    Moves,
    is_about_this_workspace,
    moved,
    moved_anchor,
    relative,
)
from memls_engine.editor.link_spelling import spelled
from memls_engine.editor.links import Buffer, ReadText, note_buffer
from memls_engine.graph.link_disk import join
from memls_engine.graph.link_resolver import Resolution, Resolver
from memls_engine.graph.links import keys_of_file
from memls_engine.index.links import notes_at_or_under, notes_linking_near, notes_named
from memls_engine.index.renames import anchors_and_definitions
from memls_engine.index.snapshot import Snapshot
from memls_engine.notes.destinations import (
    BY_NAME,
    destination,
    last_name_key,
    name_key,
    path_key,
    percent_decoded,
)
from memls_engine.notes.frontmatter.entries import value_at
from memls_engine.notes.link_places import place_definitions
from memls_engine.notes.model import LinkStyle, Span
from memls_engine.notes.names import fold_name, has_note_extension, without_note_extension
from memls_engine.notes.properties import wiki_target


class Edit(NamedTuple):
    span: Span
    text: str


class Renaming(NamedTuple):
    edits: dict[str, list[Edit]]  # Keyed by old path: they apply before the move.
    left: list[tuple[str, int]]  # The path and line of each link that can't hold the new name.


def rename_edits(
    snapshot: Snapshot, moves: Moves, open_paths: Collection[str], read: ReadText
) -> Renaming:
    resolver, renaming = Resolver(snapshot), Renaming({}, [])
    for source in sorted({*open_paths, *_sources(resolver, moves)}):
        # Other tools' stores are only read.
        store = snapshot.layout.store_of(source)
        text = read(source) if not store or store.format == "memls" else None
        if text is None or (buffer := note_buffer(snapshot, source, text)) is None:
            continue
        found = dict(_Rewriter(resolver, moves, source, text, buffer).edits())
        if edits := sorted(Edit(span, new) for span, new in found.items() if new is not None):
            renaming.edits[source] = edits
        renaming.left.extend(sorted({(source, at.line) for at in found if found[at] is None}))
    return renaming


def _sources(resolver: Resolver, moves: Moves) -> Iterator[str]:
    """The saved notes that may need an edit."""
    snapshot = resolver.snapshot
    for old in moves:
        yield from notes_at_or_under(snapshot, old)
        yield from notes_linking_near(snapshot, keys_of_file(resolver, old), path_key(old))
    names = {fold_name(posixpath.splitext(posixpath.basename(old))[0]) for old in moves}
    for path, text in anchors_and_definitions(snapshot):
        folded = fold_name(f"{text} {percent_decoded(text)}")
        if any(name in folded for name in names):
            yield path


class _Rewriter:
    """A new text of None means that the link has no way to write the new name."""

    def __init__(
        self, resolver: Resolver, moves: Moves, source: str, text: str, buffer: Buffer
    ) -> None:
        self._snapshot = resolver.snapshot
        self._resolver = resolver
        self._moves = moves
        self._moved = partial(moved, moves)
        self._source = source
        self._text = text
        self._buffer = buffer

    def edits(self) -> Iterator[tuple[Span, str | None]]:
        yield from frontmatter_edits(self._text, self._new_item)
        for link, whole, span in self._buffer.links:
            if span and link.in_frontmatter is None and link.style != "reference":
                for _, new in self._edit(link.style, link.target, span):
                    if new is None and link.style == "wiki":
                        yield whole, self._as_markdown_link(link.target, whole)
                    else:
                        yield span, new
        for target, span in place_definitions(self._text):
            yield from self._edit("reference", target, span)

    def _edit(self, style: LinkStyle, target: str, span: Span) -> Iterator[tuple[Span, str | None]]:
        if span.line == span.end_line and (path := self._changed_path(style, target)):
            line = line_at(self._text, span.line)
            written, in_brackets = (
                line[span.column : span.end_column],
                line.endswith("<", 0, span.column),
            )
            yield span, spelled(style, path, written, in_brackets=in_brackets)

    def _as_markdown_link(self, target: str, whole: Span) -> str:
        """Unlike a wiki link, it can escape any name."""
        label = line_at(self._text, whole.line)[whole.column + 2 : whole.end_column - 2]
        return f"[{label.partition('|')[2] or target}]({self._address_of(target)})"

    def _address_of(self, wiki: str) -> str:
        """The relative address of what a wiki link leads to."""
        old = self._resolver.resolve(self._source, "wiki", wiki).path
        assert old is not None
        fragment, places = wiki.partition("#")[2].strip(), self._resolver.places(old)
        if places and not fragment.startswith("^") and (at := places.find(fragment, by_title=True)):
            fragment = places.headings[at.section].slug
        path = relative(self._moved(old), posixpath.dirname(self._moved(self._source)))
        return f"{spelled('inline', path)}#{quote(fragment, '^')}".removesuffix("#")

    def _new_item(self, item: Item) -> str | None:
        self._snapshot.check_cancelled()
        key, text, _ = item
        if key in ("about", "fingerprints"):
            project = self._buffer.note.fields.project
            if is_about_this_workspace(self._snapshot, self._source, project):
                text = moved_anchor(self._snapshot, self._moves, self._source, text)
        if name := wiki_target(value_at(text, 0, 0)):
            if (path := self._changed_path("wiki", name.text)) is None:
                return text
            if new := spelled("wiki", path, name.text):
                return text.replace(name.text, new, 1)
            # A broken `supersedes` would bring the outdated note back, and a path does as well.
            return percent_decoded(self._address_of(name.text)) if key in SUCCESSIONS else None
        return self._new_succession(text) if key in SUCCESSIONS else text

    def _new_succession(self, text: str) -> str:
        """A path from the note, else from the root. Nothing in it is escaped."""
        path = text if has_note_extension(text) else text.rpartition("#")[0]
        for address in (quote(path), f"/{quote(path)}") if has_note_extension(path) else ():
            found = self._resolver.resolve(self._source, "inline", address)
            if found.path is not None:
                return self._new_target(path, found) + text[len(path) :]
        return text

    def _changed_path(self, style: LinkStyle, target: str) -> str | None:
        parsed = destination(style, target)
        found = self._resolver.resolve(self._source, style, target)
        if parsed is None or not parsed.path or found.path is None:
            return None
        if (path := self._new_target(parsed.path, found)) == parsed.path:
            return None
        if style in BY_NAME and parsed.path.startswith("../") and not path.startswith("."):
            return f"./{path}"
        return path

    def _new_target(self, written: str, found: Resolution) -> str:
        assert found.path is not None
        if found.base is None:
            return self._new_name(written, found.path)
        return self._new_path(written, found)

    def _new_path(self, written: str, found: Resolution) -> str:
        """The same kind of path as was written: rooted or not, with an extension or without."""
        assert found.path is not None and found.base is not None
        named = posixpath.normpath(join(found.base, written.lstrip("/")))
        named = "" if named == "." else named
        # The link may name a page without its extension, or the folder of a README.
        is_page = path_key(named) == path_key(found.path)
        old = found.path if is_page else named
        is_relative = found.base == posixpath.dirname(self._source) and not written.startswith("/")
        base = (
            posixpath.dirname(self._moved(self._source)) if is_relative else self._moved(found.base)
        )
        new = self._moved(old)
        if (base, new) == (found.base, old):
            return written
        if is_page and has_note_extension(old) and not has_note_extension(named):
            new = without_note_extension(new) + (".html" if named.endswith(".html") else "")
        path = relative(new, base)
        if not is_relative and path.startswith("../"):
            path = relative(new, self._resolver.disk.top_of(new))
        if written.startswith("/"):
            path = f"/{path}"
        elif written.startswith("./") and not path.startswith("../"):
            path = f"./{path}"
        return path + "/" if written.endswith("/") and not path.endswith("/") else path

    def _new_name(self, written: str, old: str) -> str:
        """A link by title or alias needs no change; one by file name follows the file."""
        new, key = self._moved(old), name_key(written.lstrip("/"))
        if new == old or not f"/{name_key(old)}".endswith(f"/{key}"):
            return written
        top = self._resolver.disk.vault_of(new) or self._resolver.disk.top_of(new)
        names = new.removeprefix(top).lstrip("/").split("/")
        namesakes = {note.path for note in notes_named(self._snapshot, last_name_key(new))} - {old}
        if f"/{name_key(new)}".endswith(f"/{key}") and not namesakes:
            return written
        name = "/".join(names) if "/" in key or namesakes else names[-1]
        if written.startswith("/") or (namesakes and len(names) == 1):
            name = "/" + "/".join(names)
        return name if has_note_extension(written) else without_note_extension(name)
