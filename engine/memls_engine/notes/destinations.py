"""What a link's target says, before any file is looked at."""

import posixpath
import re
from typing import NamedTuple

from memls_engine.notes.model import LinkStyle
from memls_engine.notes.names import fold_name, stem, without_note_extension

# These name a note wherever it is; the other styles give a path.
BY_NAME: tuple[LinkStyle, ...] = ("wiki", "memory")

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+-]*:|//|www\.")
_WIKI_URL = re.compile(r"[A-Za-z][A-Za-z0-9+-]*://")


class Destination(NamedTuple):
    path: str  # Decoded. Empty for the same document; from the project root if it starts with `/`.
    fragment: str  # Decoded, without its `#`.


def destination(style: LinkStyle, target: str) -> Destination | None:
    """None for a URL."""
    if style in BY_NAME:
        name, _, fragment = target.partition("#")
        return None if _WIKI_URL.match(name) else Destination(name.strip(), fragment.strip())
    if style in ("import", "include"):
        return Destination(f"/{target.lstrip('/')}" if style == "include" else target, "")
    if _URL.match(target):
        return None
    address, _, fragment = target.strip().partition("#")
    return Destination(percent_decoded(address.partition("?")[0]), percent_decoded(fragment))


def percent_decoded(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


def beside(source: str, relative: str) -> str:
    """The path that `relative` names from the file `source`. It may start with `..`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), relative))


def path_key(path: str) -> str:
    return fold_name(without_note_extension(path))


def backlink_key(source: str, style: LinkStyle, target: str) -> str | None:
    """What to file a link under, so that its target finds it: a path if known, else a name."""
    parsed = destination(style, target)
    if parsed is None:
        return None
    if not parsed.path:
        return path_key(source)
    if style in BY_NAME or parsed.path.startswith("/"):
        return fold_name(stem(parsed.path.rstrip("/")))
    return path_key(beside(source, parsed.path))
