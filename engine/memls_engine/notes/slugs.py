"""GitHub's anchors for headings."""

import re
import unicodedata

_PUNCTUATION = re.compile(r"[^a-z0-9_ -]")
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
# Circled and squared letters are symbols by category, but Unicode calls them alphabetic.
_ENCLOSED_LETTERS = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))


def slug(heading: str) -> str:
    """The anchor for a heading's plain text, before any suffix for a repeat."""
    lowered = heading.lower()
    if lowered.isascii():
        return _PUNCTUATION.sub("", lowered).replace(" ", "-")
    return "".join(filter(_is_kept, lowered)).replace(" ", "-")


def _is_kept(character: str) -> bool:
    return (
        character in " -"
        or unicodedata.category(character).startswith(_KEPT_CATEGORIES)
        or any(first <= ord(character) <= last for first, last in _ENCLOSED_LETTERS)
    )


class Slugger:
    """Gives each heading of one document a slug of its own: `notes`, `notes-1`, `notes-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def next(self, heading: str) -> str:
        unique = base = slug(heading)
        while unique in self._repeats:
            self._repeats[base] += 1
            unique = f"{base}-{self._repeats[base]}"
        self._repeats[unique] = 0
        return unique
