"""Where a note's text gives a date, as opposed to having the word "may" or a number like a year."""

import re

from memls_engine.recall.periods import MONTHS, Period

_ANY_YEAR = r"(?:19|20)\d\d"
_ORDINAL = r"(?:st|nd|rd|th)?"
_MAY = 5


def pattern(period: Period) -> re.Pattern[str]:
    """Any way to write a date that agrees with all that the question gives of it."""
    year = str(period.first.year) if "year" in period.parts else _ANY_YEAR
    if "month" not in period.parts:
        months = "|".join(name[:3] for name in MONTHS)
        return re.compile(
            rf"\b(?:(?:in|of|since|(?:{months})[a-z]*(?: \d\d?)?,?) {year}\b|{year}[-/][01]\d)",
            re.IGNORECASE,
        )
    day = f"0?{period.first.day}" if "day" in period.parts else r"[0-3]?\d"
    name = _month_name(period)
    # "Step 3 may fail", "those logged in may vote": with no year, that month needs its capital.
    alone = name if period.first.month == _MAY else f"(?i:{name})"
    forms = [
        rf"{year}[-/]{period.first.month:02}[-/]{day}",
        rf"(?:{day}{_ORDINAL} (?:of )?{alone}|{alone} {day}{_ORDINAL})",
        rf"(?i:{day}{_ORDINAL} (?:of )?{name}|{name} {day}{_ORDINAL}),? {year}",
    ]
    if "day" not in period.parts:
        forms += [rf"{year}-{period.first.month:02}", rf"(?i:{name}),? (?:of )?{year}"]
        forms += [rf"(?i:in|of|since|from|until|during|last|early|late|mid)[ -]{alone}"]
        forms += [rf"(?i:the|our|this|next|by|for) {name}"]
    # A date with no year of its own will do only for a question with none.
    forms = [form if year in form or year == _ANY_YEAR else rf"{form},? {year}" for form in forms]
    return re.compile(rf"\b(?:{'|'.join(forms)})(?![\da-z=])")


def is_in_title(title: str, period: Period) -> bool:
    """At either end of it, a year needs nothing more: "Roadmap 2023"."""
    words = re.findall(r"[\w.-]+", title)
    is_its_year = "month" not in period.parts and str(period.first.year) in words[:1] + words[-1:]
    return is_its_year or bool(pattern(period).search(title))


def has_month(text: str, period: Period) -> bool:
    return bool(pattern(period._replace(parts=frozenset(["month"]))).search(text))


def queries(period: Period) -> list[str]:
    """What finds the sections that `pattern` may match."""
    year = str(period.first.year) if "year" in period.parts else ""
    if "month" not in period.parts:
        return [year]
    name = MONTHS[period.first.month - 1]
    day = f"-{period.first.day:02}" if "day" in period.parts else ""
    numeric = [f'"{year}-{period.first.month:02}{day}"'] if year else []
    return [period.words, f'"{period.words}"', f'"{name} {year}"', *numeric]


def _month_name(period: Period) -> str:
    name = MONTHS[period.first.month - 1].title()
    return rf"(?:{name}|{name[:3]}\.?)"
