"""Bytes as people save them, to text with `\\n` line ends, and back."""

import codecs
from typing import NamedTuple

from memls_engine.errors import UnreadableError

MAX_CHARACTERS = 2_000_000
MAX_BYTES = 4 * MAX_CHARACTERS + 4  # Four bytes a character, and a byte order mark.
SPLIT_OR_EXCLUDE = "split it, or add it to `exclude` in .memls.toml"
TOO_LARGE = f"over {MAX_CHARACTERS:,} characters: {SPLIT_OR_EXCLUDE}"
BINARY = "binary, not text: add it to `exclude` in .memls.toml"

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE = 4096
_CONTROLS = bytes({*range(32), 127} - set(b"\t\n\v\f\r\b\x1b"))


class Decoded(NamedTuple):
    text: str  # Without a byte order mark, and with `\n` line ends only.
    encoding: str  # A Python codec that writes no mark itself.
    bom: bytes
    newline: str  # The file's commonest line end.
    exact: bool  # `encode(text)` gives the file back: no damaged bytes, no mixed line ends.

    def encode(self, text: str) -> bytes:
        """Text in this file's encoding and line ends. Raises `UnicodeEncodeError`."""
        return self.bom + text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """Read a file's bytes. Raises `UnreadableError` if they are binary or too many."""
    if len(data) > MAX_BYTES:
        raise UnreadableError(TOO_LARGE)
    bom, encoding = next((mark for mark in _MARKS if data.startswith(mark[0])), (b"", None))
    text, encoding, intact = _characters(data[len(bom) :], encoding or _unmarked_utf16(data))
    if _has_many_controls(text[:_SAMPLE]):
        raise UnreadableError(BINARY)
    if "\0" in text:
        # A stray one comes with pasted output; a file with more is not text.
        if encoding == "cp1252" or text.count("\0") > min(len(text) // 200, 4):
            raise UnreadableError(BINARY)
        text, intact = text.replace("\0", "\ufffd"), False
    newline, uniform = _line_end(text)
    text = unify_line_ends(text)
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(TOO_LARGE)
    return Decoded(text, encoding, bom, newline, intact and uniform)


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _characters(data: bytes, encoding: str | None) -> tuple[str, str, bool]:
    """The text, its encoding, and whether every byte made sense in it."""
    try:
        return data.decode(encoding or "utf-8"), encoding or "utf-8", True
    except UnicodeDecodeError:
        encoding = encoding or ("utf-8" if _is_damaged_utf8(data) else "cp1252")
    text = data.decode(encoding, "replace")
    return text, encoding, "\ufffd" not in text


def _is_damaged_utf8(data: bytes) -> bool:
    """Windows-1252 text almost never holds a valid UTF-8 sequence; a damaged file holds many."""
    text = data.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    return valid >= invalid


def _unmarked_utf16(data: bytes) -> str | None:
    """In UTF-16 text in a Latin script, most of every other byte is zero."""
    sample = data[:_SAMPLE]
    if len(data) % 2 or b"\0" not in sample:
        return None
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < len(sample) / 4 or min(even, odd) > len(sample) / 100:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _has_many_controls(sample: str) -> bool:
    data = sample.encode()
    controls = len(data) - len(data.translate(None, _CONTROLS))
    return controls > 4 + len(sample) // 20


def _line_end(text: str) -> tuple[str, bool]:
    """The commonest line end, and whether it is the only one."""
    if "\r" not in text:
        return "\n", True
    pairs = text.count("\r\n")
    counts = {"\r\n": pairs, "\n": text.count("\n") - pairs, "\r": text.count("\r") - pairs}
    commonest = max(counts, key=counts.__getitem__)
    return commonest, counts[commonest] == sum(counts.values())
