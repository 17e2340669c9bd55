"""The words by which a question singles out one thing: error codes, identifiers and products."""

import re
from itertools import pairwise

from memls_engine.text.everyday import is_everyday
from memls_engine.text.terms import split_identifier

_TOKEN = re.compile(r"[A-Za-z]+-[0-9]{3,}|\w+", re.ASCII)
# `ECONNRESET`, `max_wal_size`, `chargeCard`, `TypeError`, `CrashLoopBackOff`, `TS2345`; but not
# `API` or `GitHub`, which say only what field a question is in.
_CODE = re.compile(
    r"[A-Z]{4}|[^_]+_+[^_]|[a-z]{2,}[A-Z][a-z]|\w+(?:Error|Exception)$|(?:[A-Z][a-z]+){3}"
    r"|[A-Za-z]+-?[0-9]{3}"
)

_REFERENCE = re.compile(r"\w+(?:(?:::|[./-])\w+)*")

# They have capitals as names do, but say only what field some work is in.
_FIELD_WORDS = "api ci cli css db html http https id json pr rest sdk sql ui url ux xml yaml"
FIELDS = frozenset(word + plural for word in _FIELD_WORDS.split() for plural in ("", "s"))

Parts = frozenset[str]  # Of one word, folded.


def is_specific(word: str) -> bool:
    """Whether a folded word names something in particular, as "nginx" does and "file" doesn't."""
    return not (word in FIELDS or is_everyday(word))


def codes(text: str) -> list[str]:
    """The error codes and identifiers, as written. A text all in capitals marks none."""
    is_shouted = text.isupper() and " " in text
    return [] if is_shouted else [token for token in _TOKEN.findall(text) if _CODE.match(token)]


def has_code(text: str, code: str) -> bool:
    return code.lower() in _TOKEN.findall(text.lower())


def references(text: str, names: frozenset[str]) -> list[str]:
    """What may name code: `Pool::acquire`, `takeLock`, `a/b.ts`, backticks, or `names`."""
    return [
        word
        for word in _REFERENCE.findall(text)
        if not word.isalpha()
        or word[1:] != word[1:].lower()
        or word.lower() in names
        or f"`{word}`" in text
    ]


def neighbours(text: str) -> list[tuple[Parts, Parts]]:
    """Each two words that only a space parts, as in "Python version"."""
    return [
        (frozenset(split_identifier(first)), frozenset(split_identifier(second)))
        for first, second in pairwise(text.split())
        if first.isalnum() and second[0].isalpha()
    ]
