"""Commands that are shown to be pasted into a shell."""

import os
import shlex
from collections.abc import Sequence

_PLAIN_ON_WINDOWS = frozenset("_-./\\:")


def command_line(words: Sequence[str]) -> str:
    """The words as one command, each quoted so that it stays one literal argument."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(map(_for_powershell, words))


def _for_powershell(word: str) -> str:
    if word and all(c.isalnum() or c in _PLAIN_ON_WINDOWS for c in word):
        return word
    # PowerShell takes typographic quotes for quotes too. Doubling makes any of them text.
    return "'" + "".join(c * 2 if c in "'‘’‚‛" else c for c in word) + "'"
