"""What one use of a name in a text says of its passage."""

from memls_engine.editor import strengths
from memls_engine.editor.subjects import Subject, is_in_words
from memls_engine.editor.uses import Use
from memls_engine.index.naming import Passage


def strength_of_use(
    subject: Subject, passage: Passage, use: Use, uses: list[Use], rare: bool
) -> float:
    """`uses` are all those in the passage, and `rare` says that few passages hold the word."""
    repeats = sum(other.place != "example" for other in uses) - 1
    is_topic = use.is_early and repeats > 0
    prominent = passage.is_short or is_topic or repeats > 1
    if subject.is_another_identifier(use.written) or _is_aside(subject, passage, use, prominent):
        return 0.0
    if subject.is_plain:
        dwelt_on = is_topic or (passage.is_short and not subject.in_prose)
        stressed = use.capitalised or (dwelt_on and not passage.is_documentation)
        strength = _of_one_word(subject, use, prominent, telling=rare and stressed)
    else:
        strength = _of_compound(subject, passage, use, prominent)
    return strength + strengths.BONUS * (use.is_early + use.qualified) if strength else 0.0


def _is_aside(subject: Subject, passage: Passage, use: Use, prominent: bool) -> bool:
    """A long section of a manual names many things that it is not about."""
    if use.opens_entry or passage.is_short or passage.is_memory:
        return False
    if subject.is_foreign:
        return True
    if passage.is_lead:
        return False
    if use.written != subject.spelling:
        return True
    if subject.is_plain and not use.qualified:
        is_name = subject.is_symbol or subject.in_prose
        if subject.is_everyday or not is_name:
            return True
    # A function is mostly named where it is explained, and a type wherever it turns up.
    is_type = subject.spelling[0].isupper() and not subject.spelling.isupper()
    return not (prominent or use.is_early or (subject.is_symbol and not is_type))


def _of_compound(subject: Subject, passage: Passage, use: Use, prominent: bool) -> float:
    is_focused = passage.is_short or passage.is_memory
    as_spelled = use.written == subject.spelling
    if use.place == "example":  # A manual's examples use many names only to show another.
        counts = as_spelled and is_focused and not passage.is_documentation
        return strengths.IN_EXAMPLE if counts else 0.0
    if not as_spelled and is_in_words(use.written):
        by_chance = subject.reads_as_any_sentence and use.place != "span"
        return strengths.AS_WORDS if prominent and not by_chance else 0.0
    # `status_code` may be written `statusCode`, but the type `StatusCode` is another thing.
    if use.written[0].isupper() != subject.spelling[0].isupper():
        return strengths.AS_WORDS if is_focused or subject.spelling.isupper() else 0.0
    strength = strengths.AS_CODE if use.place == "span" else strengths.AS_IDENTIFIER
    if use.opens_entry:
        strength = strengths.EXPLAINED
    return strength if as_spelled else strength - (strengths.AS_CODE - strengths.AS_IDENTIFIER)


def _of_one_word(subject: Subject, use: Use, prominent: bool, telling: bool) -> float:
    if use.place == "example":
        return 0.0
    if subject.is_everyday and not (use.qualified or subject.is_own_type(use.written)):
        return 0.0
    if use.written == subject.spelling:
        if use.opens_entry:
            return strengths.EXPLAINED
        if use.qualified or (use.place == "span" and (prominent or subject.is_symbol)):
            return strengths.AS_CODE
    return strengths.AS_RARE_WORD if telling and not subject.is_everyday else 0.0
