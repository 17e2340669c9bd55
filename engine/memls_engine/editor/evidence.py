"""How surely a passage is about a name. Zero means that it only happens to hold the word."""

import re
from textwrap import dedent
from typing import NamedTuple

from memls_engine.editor.everyday import is_everyday
from memls_engine.editor.subjects import Subject, name_key
from memls_engine.editor.uses import Use, is_qualified, uses_in
from memls_engine.index.naming import Passage
from memls_engine.text.terms import fold, is_unspaced, split_identifier

NAMED = 90.0  # The name is the title, or an alias of the note.
IN_TITLE = 76.0
EXPLAINED = 66.0  # A list item or table row opens with it.
AS_CODE = 50.0  # In backticks, by itself.
TAGGED = 46.0
AS_IDENTIFIER = 44.0  # `maxRetries` in a sentence.
AS_WORDS = 32.0  # "max retries" in a sentence.
AS_RARE_WORD = 26.0
IN_EXAMPLE = 20.0

# A text this short is about each thing that it names. A longer one must lead with it or repeat it.
_SHORT_CHARS = 400
_OPENING_CHARS = 160
_LONG_TITLE_WORDS = 4


class Evidence(NamedTuple):
    strength: float
    quote: str  # The Markdown that an excerpt should be taken from.
    from_start: bool  # The title named it, so the text needn't be searched for it.


def weigh(subject: Subject, passage: Passage, *, rare: bool = False) -> Evidence:
    """`rare` says that few passages hold the word at all."""
    text = "\n\n".join(filter(None, [passage.description, passage.text]))
    owned = (subject.needs_owner or subject.is_contested) and _names_any(passage, subject.owners)
    is_its_heading = not subject.is_plain and subject.spelling in passage.names
    if (
        subject.is_contested
        and not (owned or is_its_heading)
        and _names_any(passage, subject.rivals)
    ):
        return Evidence(0.0, text, False)
    bare_counts = owned or not subject.needs_owner
    all_uses = uses_in(text, subject)
    uses = [use for use in all_uses if bare_counts or use.qualified]
    titled = max(_in_title(subject, passage, name, bare_counts, all_uses) for name in passage.names)
    if (
        bare_counts
        and not subject.is_everyday
        and any(map(subject.pattern.fullmatch, passage.tags))
    ):
        titled = max(titled, TAGGED)
    worths = [_in_body(subject, passage, use, uses, rare) for use in uses]
    best = max([titled, *worths])
    if best > titled and (use := uses[worths.index(best)]).opens_entry:
        text = _entry_at(text, use.offset)
    return Evidence(best and best + min(len(uses), 4) + 3 * owned, text, best == titled)


def _in_title(
    subject: Subject, passage: Passage, title: str, bare_counts: bool, uses: list[Use]
) -> float:
    if not passage.is_lead:  # A heading's brackets hold the parameters or the type of its subject.
        title = re.sub(r"(?<=\w)[(<].*|\([^()]*\)|\{.*\}", "", title)
    found = subject.pattern.search(title) or subject.pattern.search(fold(title))
    if found is None or _is_another_identifier(subject, found[0]):
        return 0.0
    qualified = is_qualified(subject, found)
    names_a_member = re.match(r"\.\w", found.string[found.end() :]) and not passage.is_lead
    if qualified is None or names_a_member or not (qualified or bare_counts):
        return 0.0
    before = re.sub(r"[\w.]+\.$", "", found.string[: found.start()])
    rest = f"{before} {found.string[found.end() :]}"
    if subject.is_everyday and not qualified:
        return NAMED * (_is_own_type(subject, found[0]) and not rest.strip())
    others = _telling_words(rest)
    if _is_documentation(passage) and not qualified and split_identifier(rest):
        # "Default option value" is not about `optionValue`, nor "Environment setup" about a class.
        in_common_words = subject.reads_as_any_sentence and _is_in_words(found[0])
        is_short = len(passage.text) <= _SHORT_CHARS
        dwelt_on = any(use.place == "span" or use.capitalised or is_short for use in uses)
        one_word = subject.is_plain and not (subject.in_prose or _is_proper_name(subject, found))
        if in_common_words or (one_word and (subject.is_foreign or not dwelt_on)):
            return 0.0
    if not qualified and _is_in_passing(subject, passage, found, others, uses):
        return 0.0
    worth = IN_TITLE - 3 * min(others, 6) if others else NAMED - 2 * min(len(rest.split()), 4)
    return worth + 4 * (found[0] == subject.spelling)


def _is_in_passing(
    subject: Subject, passage: Passage, found: re.Match[str], others: int, uses: list[Use]
) -> bool:
    """Whether a title just happens to hold the words."""
    if not subject.is_plain:
        if not (_is_documentation(passage) and _is_in_words(found[0])):
            return False
        return others > (2 if uses else 1)
    if any(use.capitalised for use in uses) or _is_proper_name(subject, found):
        return subject.is_ordinary_prose and others > 0 and _is_documentation(passage)
    if not _is_documentation(passage):
        return others >= _LONG_TITLE_WORDS and not (uses or found.start() == 0)
    if others:
        return subject.is_ordinary_prose or not any(use.place == "span" for use in uses)
    # A heading `timeout` documents the option. A heading "Links" is not about a variable `links`.
    return not (found[0] == subject.spelling or subject.in_prose or subject.is_symbol)


def _in_body(subject: Subject, passage: Passage, use: Use, uses: list[Use], rare: bool) -> float:
    if _is_another_identifier(subject, use.written):
        return 0.0
    short = len(passage.text) <= _SHORT_CHARS
    opening = use.offset < _OPENING_CHARS
    repeats = sum(other.place != "example" for other in uses) - 1
    prominent = short or repeats > 1 or (opening and repeats > 0)
    is_aside = _is_documentation(passage) and _is_aside(subject, use, prominent)
    if (is_aside or subject.is_foreign) and not (use.opens_entry or short or passage.is_memory):
        return 0.0
    if subject.is_plain:
        stressed = (opening and repeats > 0) or (short and not subject.in_prose)
        stressed = use.capitalised or (stressed and not _is_documentation(passage))
        worth = _as_plain_word(subject, use, rare and stressed, prominent)
    else:
        worth = _as_compound(subject, use, prominent, short or passage.is_memory)
        if use.place == "example" and _is_documentation(passage):
            return 0.0  # A manual's examples use many names only to show another.
    return worth and worth + 4 * opening + 4 * use.qualified


def _is_aside(subject: Subject, use: Use, prominent: bool) -> bool:
    """A long section of a manual names many things that it is not about."""
    if use.written != subject.spelling:
        return True
    if subject.is_plain and not (subject.is_symbol or use.qualified or subject.in_prose):
        return True
    if subject.is_everyday and not use.qualified:
        return True
    # A function is mostly named where it is explained, and a type wherever it turns up.
    is_type = subject.spelling[0].isupper() and not subject.spelling.isupper()
    return not (prominent or use.offset < _OPENING_CHARS or (subject.is_symbol and not is_type))


def _as_compound(subject: Subject, use: Use, prominent: bool, short: bool) -> float:
    as_spelled = use.written == subject.spelling
    if use.place == "example":
        return IN_EXAMPLE * (as_spelled and short)
    if not as_spelled and _is_in_words(use.written):
        by_chance = subject.reads_as_any_sentence and use.place != "span"
        return AS_WORDS * (prominent and not by_chance)
    # `status_code` may be written `statusCode`, but the type `StatusCode` is another thing.
    if not as_spelled and use.written[0].isupper() != subject.spelling[0].isupper():
        return AS_WORDS * (short or subject.spelling.isupper())
    worth = EXPLAINED if use.opens_entry else AS_CODE if use.place == "span" else AS_IDENTIFIER
    return worth if as_spelled else worth - 6


def _as_plain_word(subject: Subject, use: Use, telling: bool, prominent: bool) -> float:
    as_spelled = use.written == subject.spelling
    if use.place == "example":
        return 0.0
    if subject.is_everyday and not (use.qualified or _is_own_type(subject, use.written)):
        return 0.0
    if as_spelled and use.opens_entry:
        return EXPLAINED
    if as_spelled and (use.qualified or (use.place == "span" and (prominent or subject.is_symbol))):
        return AS_CODE
    return AS_RARE_WORD * (telling and not subject.is_everyday)


def _is_documentation(passage: Passage) -> bool:
    """A part of a manual, unlike a memory or a whole note, was not written for its one subject."""
    return not (passage.is_lead or passage.is_memory)


def _is_another_identifier(subject: Subject, written: str) -> bool:
    """In a sentence the number of a name may change, but `addRule` and `addRules` are two."""
    differs = name_key(written) != name_key(subject.spelling)
    is_identifier = len(split_identifier(written)) > 1 and not _is_in_words(written)
    return subject.is_symbol and differs and is_identifier and len(written) < len(subject.spelling)


def _is_proper_name(subject: Subject, found: re.Match[str]) -> bool:
    """Capitalised in the middle of a title whose other words are not."""
    later_words = [word for word in found.string.split()[1:] if len(word) > 3]
    is_the_word = found[0].lower() == subject.spelling.lower()  # "Windows" is not `window`.
    capitalised = found.start() > 0 and found[0].istitle()
    return is_the_word and capitalised and any(word[0].islower() for word in later_words)


def _is_in_words(written: str) -> bool:
    return re.search(r"[\s.-]", written) is not None


def _is_own_type(subject: Subject, written: str) -> bool:
    """`request` is everyday, but the workspace's own class `Request` is not."""
    return subject.is_symbol and written == subject.spelling and written.istitle()


def _entry_at(text: str, offset: int) -> str:
    """The list item or table row that starts on the offset's line."""
    rest = text[text.rfind("\n", 0, offset) + 1 :]
    entry = rest.lstrip()
    if entry.startswith("|"):
        return " – ".join(filter(None, map(str.strip, entry.partition("\n")[0].split("|"))))
    indent = len(rest) - len(entry)
    following = re.search(rf"\n[ \t]{{0,{indent}}}(?:[-*+]|\d+\.) |\n\n[^ \t]", entry)
    return dedent(rest[: indent + following.start()] if following else rest)


def _names_any(passage: Passage, keys: frozenset[str]) -> bool:
    text = " ".join([passage.note_title, *passage.names, passage.text]).lower().replace("_", "")
    return any(key in text and re.search(rf"\b{re.escape(key)}s?\b", text) for key in keys)


def _telling_words(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    parts = split_identifier(text)
    return sum(len(part) // 2 if is_unspaced(part) else not is_everyday(part) for part in parts)
