"""The protocol's units and the engine's: URIs and files, code units and code points."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

_DRIVE = re.compile(r"/[A-Za-z]:")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def file_of(uri: str) -> Path | None:
    """The file that a URI names, or None for `untitled:` and the like."""
    name = file_name_of(uri, windows=os.name == "nt")
    return None if name is None else Path(name)


def file_name_of(uri: str, *, windows: bool) -> str | None:
    try:
        scheme, host, path, _, _ = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(path, errors="surrogateescape")
    if scheme != "file" or not path.startswith("/") or "\0" in path:
        return None
    if host not in ("", "localhost"):
        return f"//{host}{path}" if windows else None
    if windows and _DRIVE.match(path):
        return path[1].upper() + path[2:]  # VS Code writes `/c%3A/`, others `/C:/`.
    return path


def units_of(text: str, encoding: str) -> int:
    """The length of a text as the client counts it."""
    if text.isascii():
        return len(text)
    codec, width = _UNITS[encoding]
    return len(text.encode(codec, "surrogatepass")) // width


def column_of(line: str, units: int, encoding: str) -> int:
    """The code points that fit in so many of the client's units, at most the whole line."""
    if line.isascii():
        return min(units, len(line))
    codec, width = _UNITS[encoding]
    # Half a surrogate pair cannot be encoded; U+FFFD is as wide in every encoding.
    encoded = re.sub("[\ud800-\udfff]", "\ufffd", line).encode(codec)
    return len(encoded[: units * width].decode(codec, "ignore"))
