"""The edits that keep links true when files or folders are about to move."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from memls_engine.editor.buffers import line_at
from memls_engine.editor.links import ReadText, note_buffer
from memls_engine.graph.link_disk import join
from memls_engine.graph.link_resolver import Resolution, Resolver
from memls_engine.graph.links import keys_of_file
from memls_engine.index.links import notes_at_or_under, notes_linking_near, notes_named
from memls_engine.index.snapshot import Snapshot
from memls_engine.notes.destinations import BY_NAME, destination, last_name_key, name_key, path_key
from memls_engine.notes.frontmatter.reading import read_parts
from memls_engine.notes.model import LinkStyle, Span
from memls_engine.notes.names import has_note_extension, without_note_extension
from memls_engine.notes.properties import SUCCESSION_KEYS, wiki_target

_NOT_IN_AN_ADDRESS = re.compile(r"""[\s%#?()<>"'\\&|:]""")
_NOT_IN_BRACKETS = re.compile(r"[%#?<>\\&|:\n]")


class Edit(NamedTuple):
    span: Span
    text: str


def rename_edits(
    snapshot: Snapshot, moves: Mapping[str, str], open_paths: Collection[str], read: ReadText
) -> dict[str, list[Edit]]:
    """`moves` maps old paths to new ones. The edits are keyed by old path, and apply before."""
    sources, resolver = set(open_paths), Resolver(snapshot)
    for old in moves:
        sources |= {*notes_at_or_under(snapshot, old)}
        sources |= notes_linking_near(snapshot, keys_of_file(resolver, old), path_key(old))
    edits = {}
    for source in sorted(sources):
        # Other tools' stores are only read.
        store = snapshot.layout.store_of(source)
        if (not store or store.format == "memls") and (text := read(source)) is not None:
            edits[source] = sorted(set(_Rewriter(resolver, moves, source, text).edits()))
    return {source: found for source, found in edits.items() if found}


class _Rewriter:
    def __init__(
        self, resolver: Resolver, moves: Mapping[str, str], source: str, text: str
    ) -> None:
        self._snapshot = resolver.snapshot
        self._resolver = resolver
        self._moves = moves
        self._source = source
        self._text = text

    def edits(self) -> Iterator[Edit]:
        buffer = note_buffer(self._snapshot, self._source, self._text)
        if buffer is None:
            return
        for link, _, span in buffer.links:
            if span is not None:
                yield from self._edit(link.style, link.target, span)
        # A broken `supersedes` would bring the outdated note back.
        for value in read_parts(self._text).frontmatter.items(*SUCCESSION_KEYS):
            if name := wiki_target(value):
                yield from self._edit("wiki", name.text, name.span)
            elif has_note_extension(value.text.partition("#")[0]):
                yield from self._edit("plain", value.text, value.span)

    def _edit(self, style: LinkStyle, target: str, span: Span) -> Iterator[Edit]:
        parsed = destination(style, target)
        found = self._resolver.resolve(self._source, style, target)
        if parsed is None or not parsed.path or found.path is None or span.line != span.end_line:
            return
        if found.base is None:
            path = self._new_name(parsed.path, found.path)
        else:
            path = self._new_path(parsed.path, found)
        if path == parsed.path:
            return
        if style in BY_NAME and parsed.path.startswith("../") and not path.startswith("."):
            path = f"./{path}"
        line = line_at(self._text, span.line)
        written = line[span.column : span.end_column]
        if style in (*BY_NAME, "include", "import", "plain"):
            address, rest = path.lstrip("/") if style == "include" else path, r"#.*"
        else:
            unsafe = _NOT_IN_BRACKETS if line[: span.column].endswith("<") else _NOT_IN_AN_ADDRESS
            address, rest = unsafe.sub(lambda match: quote(match[0]), path), r"[#?].*|:\d[\d:-]*$"
        if written.startswith("mdc:"):
            address = f"mdc:{address.lstrip('/')}"
        ending = re.search(rest, written)
        yield Edit(span, address + (ending[0] if ending else ""))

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
        path = _relative(new, base)
        if not is_relative and path.startswith("../"):
            path = _relative(new, self._resolver.disk.top_of(new))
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

    def _moved(self, path: str) -> str:
        for old, new in self._moves.items():
            if path == old or path.startswith(f"{old}/"):
                return new + path[len(old) :]
        return path


def _relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")
