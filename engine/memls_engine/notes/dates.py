"""Dates and spans of time as people type them. Without a zone, a time is UTC."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for length in (3, 4, len(name))
}
_ZONE_HOURS = {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONE_HOURS |= {"cet": 1, "cest": 2, "jst": 9}
_DAYS_IN_UNIT = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
_LONGEST = 100

# These stay uncompiled until a note has a date: `re` caches them.
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +"
_YEAR_FIRST = (
    r"(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)[日일]?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
    r"(?P<year>\d{4})[-/ ](?P<month>[a-z]+)[-/ ](?P<day>\d\d?)(?!\d)",
    r"(?P<year>\d{4})(?:[-/](?P<month>\d\d))?$",
)
_MONTH_NAMED = (
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?(?: of)?[-/ ]?(?P<month>[a-z]+)\.?,?[-/ ]?"
    r"(?P<year>\d{4}|\d\d(?![\d:]))",
    r"(?P<month>[a-z]+)\.? (?:(?P<day>\d\d?)(?:st|nd|rd|th)?,? )?(?P<year>\d{4})",
)
_YEAR_LAST = r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)"
_TIME = (
    r"(?:[t_]|,? +(?:at +)?)(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)? *(?:([ap])\.?m\.?)? *"
    r"(?:(?:gmt|utc)?([+-])(\d\d?):?(\d\d)?|([a-z]+))?"
)
_IN_FILE_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?:\d{4}|\d{6})?(?!\d)"
)


class Moment(NamedTuple):
    day: str  # YYYY-MM-DD as written, whatever the zone.
    seconds: float  # Since the epoch.


def readings(text: str) -> list[Moment]:
    """What a date can mean, earliest first: nothing, one moment, or two for `03/04/2025`."""
    text = re.sub(_WEEKDAY, "", " ".join(text[:_LONGEST].lower().split()))
    if re.fullmatch(r"\d{9,13}(?:\.\d+)?", text):
        return [_from_epoch(float(text))]
    candidates, rest = _day_candidates(text)
    days = {day for candidate in candidates if (day := _real_day(*candidate))}
    return [Moment(day.isoformat(), _midnight(day) + _time_of_day(rest)) for day in sorted(days)]


def day_in_file_name(name: str) -> str | None:
    match = _IN_FILE_NAME.search(name)
    day = match and _real_day(int(match[1]), int(match[3]), int(match[4]))
    return day.isoformat() if day else None


def span_in_days(text: str) -> float | None:
    """`90d`, `2 weeks`, `6m` (months) or `1y`; a bare number counts days."""
    units = r"h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?|ks?)?|m(?:onths?|os?)?|y(?:ears?|rs?)?"
    match = re.fullmatch(rf"p?(\d{{1,6}}(?:[.,]\d{{1,2}})?) ?({units})?", text.strip().lower())
    if not match:
        return None
    return float(match[1].replace(",", ".")) * _DAYS_IN_UNIT[(match[2] or "d")[0]] or None


def _day_candidates(text: str) -> tuple[list[tuple[int, int, int]], str]:
    """Each year, month and day that the start of `text` may mean, and the text after it."""
    for pattern in (*_YEAR_FIRST, *_MONTH_NAMED):
        if match := re.match(pattern, text):
            parts = match.groupdict()
            month = parts["month"] or "1"
            number = int(month) if month.isdigit() else _MONTH_NUMBERS.get(month, 0)
            return [(_year(parts["year"]), number, int(parts.get("day") or 1))], text[match.end() :]
    if match := re.match(_YEAR_LAST, text):
        first, second, year = int(match[1]), int(match[3]), _year(match[4])
        # Those who write dots put the day first.
        month_first = [] if match[2] == "." and second <= 12 else [(year, first, second)]
        return [(year, second, first), *month_first], text[match.end() :]
    return [], text


def _year(digits: str) -> int:
    if len(digits) > 2:
        return int(digits)
    return int(digits) + (2000 if int(digits) < 70 else 1900)


def _real_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _midnight(day: date) -> float:
    return (day - date(1970, 1, 1)).total_seconds()


def _time_of_day(text: str) -> float:
    """Seconds from midnight UTC; none if `text` doesn't start with a time."""
    match = re.match(_TIME, text)
    if not match:
        return 0
    hour, minute, second, half, sign, zone_hour, zone_minute, zone_name = match.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    ahead = int(zone_hour) + int(zone_minute or 0) / 60 if sign else _ZONE_HOURS.get(zone_name, 0)
    return (hours + (ahead if sign == "-" else -ahead)) * 3600 + int(minute) * 60 + int(second or 0)


def _from_epoch(number: float) -> Moment:
    # As seconds, anything above this would lie past the year 5000.
    seconds = number / 1000 if number > 1e11 else number
    day = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).date()
    return Moment(day.isoformat(), seconds)
