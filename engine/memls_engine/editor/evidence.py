"""How surely a passage is about a name. Zero means that it only happens to hold the word."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memls_engine.editor.everyday import is_everyday
from memls_engine.editor.subjects import Subject, name_key
from memls_engine.editor.words import qualifier_before
from memls_engine.index.naming import Passage
from memls_engine.text.terms import fold, is_unspaced, split_identifier

NAMED = 90.0  # The name is the title, or an alias of the note.
IN_TITLE = 76.0
AS_CODE = 50.0  # In backticks, by itself.
TAGGED = 46.0
AS_IDENTIFIER = 44.0  # `maxRetries` in a sentence.
AS_WORDS = 32.0  # "max retries" in a sentence.
AS_RARE_WORD = 26.0
IN_EXAMPLE = 20.0

_OPENING_CHARS = 160
_MOST_USES = 12
_LONG_TITLE_WORDS = 4

Place = Literal["prose", "span", "example", "hidden"]
_REGIONS = re.compile(
    r"""(?P<example>^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z))
      | (?P<span>``[^\n]{1,300}?``|`[^`]{1,300}`)
      | (?P<hidden><!--(?s:.*?)(?:-->|\Z)|!\[[^\]\n]{0,300}\]|(?<=\])\([^()\s]{0,500}
          |https?://\S+|</?[A-Za-z][^<>\n]{0,500}>|^\[[^\]\n]{1,200}\]:\ .*)""",
    re.MULTILINE | re.VERBOSE,
)
_BEFORE_NAME_IN_SPAN = re.compile(
    r"`+ ?(?:new |await |class |def )?[@.$:#-]*(?:[\w$]+(?:\.|::|#|->))*"
)


class Use(NamedTuple):
    written: str
    place: Place
    offset: int
    qualified: bool  # With one of the subject's owners before it.
    capitalised: bool  # In mid-sentence, as a proper name is.


def strength(subject: Subject, passage: Passage, *, rare: bool = False) -> float:
    """`rare` says that few passages hold the word at all."""
    text = "\n\n".join(filter(None, [passage.description, passage.text]))
    uses = list(_uses(subject, text))
    owned = _names_any(passage, subject.owners)
    if subject.rivals and not owned and _names_any(passage, subject.rivals):
        return 0.0
    bare_counts = owned or not subject.needs_owner
    in_body = _in_body(subject, [use for use in uses if bare_counts or use.qualified], rare)
    in_titles = (
        _in_title(subject, title, bare_counts, used=bool(uses))
        for title in (*passage.title.split("\n"), *passage.aliases)
    )
    tagged = bare_counts and not subject.is_everyday
    tagged = tagged and any(map(subject.pattern.fullmatch, passage.tags))
    best = max(*in_titles, TAGGED * tagged, in_body)
    return best and best + min(len(uses), 4) + 3 * bool(owned and subject.rivals)


def _in_title(subject: Subject, title: str, bare_counts: bool, used: bool) -> float:
    found = subject.pattern.search(title) or subject.pattern.search(title := fold(title))
    if found is None:
        return 0.0
    qualifier = qualifier_before(title, found.start())
    qualified = qualifier is not None and name_key(qualifier) in subject.owners
    if not qualified and not (bare_counts and _may_follow(subject, qualifier)):
        return 0.0
    rest = f"{title[: found.start()].removesuffix(f'{qualifier}.')} {title[found.end() :]}"
    others = _telling_words(re.sub(r"\(.*\)", "", rest))
    if subject.is_everyday and not qualified:
        return NAMED * (_is_type(subject, found[0]) and not rest.strip())
    if not others:
        return NAMED - 2 * min(len(rest.split()), 4)
    in_passing = subject.is_plain and others >= _LONG_TITLE_WORDS and not used
    if in_passing and not (found.start() and found[0][0].isupper()):
        return 0.0
    return IN_TITLE - 3 * min(others, 6)


def _in_body(subject: Subject, uses: list[Use], rare: bool) -> float:
    repeated = sum(use.place == "prose" for use in uses) > 1
    best = 0.0
    for use in uses:
        opening = use.offset < _OPENING_CHARS
        if subject.is_plain:
            stressed = use.capitalised or repeated or not subject.in_prose
            worth = _as_plain_word(subject, use, telling=rare and stressed)
        else:
            worth = _as_compound(subject, use)
        best = max(best, worth and worth + 4 * opening + 4 * use.qualified)
    return best


def _as_compound(subject: Subject, use: Use) -> float:
    as_words = len(use.written.split()) > 1 or "-" in use.written
    if use.place == "span" and not as_words:
        return AS_CODE
    if use.place == "example":
        return IN_EXAMPLE * (use.written == subject.spelling and not subject.reads_as_any_sentence)
    if as_words:
        return AS_WORDS * (not subject.reads_as_any_sentence or use.place == "span")
    return AS_IDENTIFIER


def _as_plain_word(subject: Subject, use: Use, telling: bool) -> float:
    as_written = use.written == subject.spelling
    if use.qualified and as_written and use.place != "example":
        return AS_CODE
    if subject.is_everyday:
        return AS_CODE * (use.place == "span" and _is_type(subject, use.written))
    if use.place == "span":
        return AS_CODE * as_written or AS_RARE_WORD * telling
    return AS_RARE_WORD * (use.place == "prose" and telling)


def _is_type(subject: Subject, written: str) -> bool:
    """`request` is everyday, but the workspace's own class `Request` is not."""
    return subject.is_symbol and written == subject.spelling and written.istitle()


def _uses(subject: Subject, text: str) -> Iterator[Use]:
    matches = [
        found for found, _ in zip(subject.pattern.finditer(text), range(_MOST_USES), strict=False)
    ]
    regions = list(_REGIONS.finditer(text, 0, matches[-1].end() + 600)) if matches else []
    starts = [region.start() for region in regions]
    for found in matches:
        region = regions[bisect_right(starts, found.start()) - 1] if regions else None
        inside = region is not None and region.start() <= found.start() < region.end()
        place = _place(region, found) if region and inside else "prose"
        qualifier = qualifier_before(text, found.start())
        qualified = qualifier is not None and name_key(qualifier) in subject.owners
        if place != "hidden" and (qualified or _may_follow(subject, qualifier)):
            before = text[max(found.start() - 2, 0) : found.start()]
            mid_sentence = before.endswith(" ") and (before[0].isalnum() or before[0] == ",")
            yield Use(
                found[0], place, found.start(), qualified, mid_sentence and found[0][0].isupper()
            )


def _place(region: re.Match[str], found: re.Match[str]) -> Place:
    if region["hidden"]:
        return "hidden"
    text = found.string
    # The `timeout` of `Client(timeout=5)` is only a part of an example.
    stands_first = _BEFORE_NAME_IN_SPAN.fullmatch(text, region.start(), found.start())
    stands_alone = text[found.end() : found.end() + 1] not in ("/", "-")
    return "span" if region["span"] and stands_first and stands_alone else "example"


def _may_follow(subject: Subject, qualifier: str | None) -> bool:
    """Whether `qualifier.name` can mean the subject, though that is not a known owner of it."""
    return qualifier is None or not (subject.is_plain or name_key(qualifier) in subject.rivals)


def _names_any(passage: Passage, keys: frozenset[str]) -> bool:
    if not keys:
        return False
    words = re.findall(r"\w+", f"{passage.note_title} {passage.title} {passage.text}".lower())
    return not keys.isdisjoint(word.replace("_", "") for word in set(words))


def _telling_words(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    parts = split_identifier(text)
    return sum(len(part) // 2 if is_unspaced(part) else not is_everyday(part) for part in parts)
