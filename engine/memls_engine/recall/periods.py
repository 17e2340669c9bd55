"""The days that a question names: "last week", "in May", "on 3 March 2025"."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "a one two three four five six seven eight nine ten"
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_YEARS_TRIED = 10
_DAYS_TO_WRITE_UP = 7

_MONTH = "(?P<month>" + "|".join(f"{name}|{name[:3]}" for name in MONTHS) + "|sept)"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)[0-9][0-9])"
_COUNT = rf"(?P<count>[0-9]{{1,3}}|{'|'.join(_NUMBERS.split())}|few)"
_UNIT = r"(?P<unit>day|week|month|year)s?"
# Before a bare month or year, which could as well be "may" the verb, or a port number.
_CUE = r"(?:in|during|since|from|of|last|this|early|late|mid)[ -]"
_MAY_THE_VERB = re.compile(r"(?:[Tt]his|\d+) may [a-z]")


class Period(NamedTuple):
    first: date
    last: date
    words: str  # As the question has them.
    parts: frozenset[str]  # Which of "year", "month" and "day" the words give.

    @property
    def is_relative(self) -> bool:
        """Counted from today, so the same words in a note mean other days."""
        return not self.parts

    @property
    def days(self) -> tuple[str, str]:
        return self.first.isoformat(), self.last.isoformat()

    def holds(self, day: str | None) -> bool:
        first, last = self.days
        return day is not None and first <= day <= last

    def written_up(self) -> "Period":
        """When a note about this period may be dated: one about a day is often a little late."""
        late = timedelta(_DAYS_TO_WRITE_UP if self.first == self.last else 0)
        return self._replace(last=self.last + late)


def find_period(question: str, today: date, has_notes: Callable[[Period], bool]) -> Period | None:
    """A date with no year is the latest one for which `has_notes` holds."""
    for pattern, read in _FORMS:
        for found in re.finditer(rf"(?<![\w.-])(?:{pattern})(?!\w|[.-]\d)", question, re.I | re.A):
            if _MAY_THE_VERB.match(question, found.start()):
                continue
            given = {name: value.lower() for name, value in found.groupdict().items() if value}
            since = re.search(r"\bsince $", question[: found.start()], re.IGNORECASE)
            is_open = since or found[0].lower().startswith("since")
            parts = frozenset(given if read is _calendar else ())
            periods = [
                Period(first, max(last, today) if is_open else last, found[0], parts)
                for first, last in read(given, today)
            ]
            if periods:
                return next(filter(has_notes, periods), periods[0])
    return None


_Spans = list[tuple[date, date]]


def _calendar(given: dict[str, str], today: date) -> _Spans:
    if "year" in given:
        return _in_year(given, int(given["year"]))
    years = range(today.year, today.year - _YEARS_TRIED, -1)
    return [span for year in years for span in _in_year(given, year) if span[0] <= today]


def _in_year(given: dict[str, str], year: int) -> _Spans:
    if "month" not in given:
        return [(date(year, 1, 1), date(year, 12, 31))]
    short_names = [name[:3] for name in MONTHS]
    name = given["month"]
    month = int(name) if name.isdigit() else short_names.index(name[:3]) + 1
    try:
        if "day" in given:
            return [(day := date(year, month, int(given["day"])), day)]
        return [(date(year, month, 1), date(year, month, monthrange(year, month)[1]))]
    except ValueError:  # Such as 30 February: the words stay ordinary terms.
        return []


def _named_day(given: dict[str, str], today: date) -> _Spans:
    if "weekday" in given:
        back = (today.weekday() - _WEEKDAYS.split().index(given["weekday"])) % 7 or 7
    else:
        back = 1 if "yesterday" in given else 0
    return [(day := today - timedelta(days=back), day)]


def _this_or_last(given: dict[str, str], today: date) -> _Spans:
    def start(day: date) -> date:
        if given["unit"] == "week":
            return day - timedelta(days=day.weekday())
        return day.replace(day=1) if given["unit"] == "month" else day.replace(month=1, day=1)

    if given["which"] == "this":
        return [(start(today), today)]
    end = start(today) - timedelta(days=1)
    # "Last week" is said of the past seven days as often as of the calendar's week.
    return [(start(end), today - timedelta(days=1) if given["unit"] == "week" else end)]


def _days_counted(given: dict[str, str]) -> int:
    count = given.get("count", "1")
    if not count.isdigit():
        count = "3" if count == "few" else str(max(1, _NUMBERS.split().index(count)))
    return int(count) * _UNIT_DAYS[given["unit"]]


def _past(given: dict[str, str], today: date) -> _Spans:
    return [(today - timedelta(days=_days_counted(given)), today)]


def _ago(given: dict[str, str], today: date) -> _Spans:
    day = today - timedelta(days=_days_counted(given))
    slack = timedelta(days=_UNIT_DAYS[given["unit"]] // 2)
    return [(day - slack, day + slack)]


# The most exact form first.
_FORMS: tuple[tuple[str, Callable[[dict[str, str], date], _Spans]], ...] = (
    (rf"{_YEAR}[-/](?P<month>[01][0-9])(?:[-/](?P<day>[0-3][0-9]))?", _calendar),
    (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DAY}(?:, ?| ){_YEAR}", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"{_MONTH} {_DAY}", _calendar),
    (rf"{_CUE}{_MONTH}", _calendar),
    (rf"{_CUE}{_YEAR}", _calendar),
    (r"(?P<yesterday>yesterday|last night)|today|this (?:morning|afternoon)", _named_day),
    (rf"(?:on|last) (?P<weekday>{'|'.join(_WEEKDAYS.split())})", _named_day),
    (rf"(?:past|the last|last(?= [0-9])) (?:{_COUNT} )?{_UNIT}", _past),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (r"(?P<which>this|last) (?P<unit>week|month|year)", _this_or_last),
)
