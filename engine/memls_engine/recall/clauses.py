"""Whether some words may hold a finite verb, and so state something.

With no parser, a doubt counts as a yes: keeping chatter costs less than losing a fact.
"""

import re

from memls_engine.text.english import IRREGULAR_FORMS

_AUXILIARIES = """
    am is are was were has have had does do did can cannot could may might must shall will would
"""
_OTHER_PASTS = "went cut hit put set left led shut split"
_BEFORE_A_NOUN = "a an the my our your its their some any no all for of into at with from to about"
_AFTER_A_NOUN = "again against and at done first for from in locally now of on to today with"
# What work is done on. Any other word that ends in "s" could as well be a verb.
_OBJECTS = """
    benchmarks blockers bugs builds changes checks comments configs details docs endpoints errors
    events failures files handlers helpers issues jobs keys logs metrics models modules notes
    packages prs requests results scripts services specs tables tasks tests things tickets timeouts
    tokens users webhooks workers
"""
_SUBJECTS = frozenset(["i", "we", "they", "he", "she"])
_FINITE = frozenset(_AUXILIARIES.split())
_PASTS = frozenset([*IRREGULAR_FORMS, *_OTHER_PASTS.split()])
_NOUN_LEADS = frozenset(_BEFORE_A_NOUN.split())
_NOUN_ENDS = frozenset(["", *_AFTER_A_NOUN.split()])
_PLURALS = frozenset(_OBJECTS.split())

_WORD = re.compile(r"`[^`]*`|\w+(?:[./'-]\w+)*")
_INFLECTED = re.compile(r"[a-z-]{2,}(?:[^su'i]s|ed)|\w+n't|(?:it|that|there)'s")
_PLURAL_NOUN = re.compile(r"\w{3,}(?:tion|sion|ment|ing|itie|ncie)s")
_NEXT_CLAUSE = re.compile(
    r"[,;(—–]|:(?!\d)|(?<! if)(?<!,) (?:-|and|but|so|which|that|since|as|until|when) "
)
_ASKED = re.compile(r"\b(?:if|whether|why|what|how|where)\b.*")
_PROMISE = re.compile(r"(?:^|(?<=[,;] ))(?:i |we )?will\b")


def has_verb(words: str) -> bool:
    """For lower-case words that follow what could be their subject."""
    found = _WORD.findall(_PROMISE.sub("", words.strip()))
    return any(map(_may_be_finite, ["", *found], found, [*found[1:], ""]))


def has_second_verb(clause: str) -> bool:
    """For the rest of a clause whose subject and verb came before, as after "I'm checking"."""
    return not _FINITE.isdisjoint(_WORD.findall(_ASKED.sub("", clause)))


def clauses(words: str) -> list[str]:
    return [clause.strip().removeprefix("and ") for clause in _NEXT_CLAUSE.split(words)]


def _may_be_finite(before: str, word: str, after: str) -> bool:
    is_led = before in _NOUN_LEADS or before.endswith("'s")
    is_plural = word in _PLURALS or bool(_PLURAL_NOUN.fullmatch(word))
    if is_led or (is_plural and after in _NOUN_ENDS):
        return False
    is_known = before in _SUBJECTS or word in _FINITE or word in _PASTS
    return is_known or bool(_INFLECTED.fullmatch(word))
