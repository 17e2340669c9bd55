"""Nightowl: pays each day's takings out to the sellers."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime

from money import split_evenly


@dataclass(frozen=True)
class Payment:
    sellers: tuple[str, ...]
    cents: int
    paid_at: datetime


def business_day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def settle(payments: list[Payment], day: date) -> Counter[str]:
    """What each seller is owed for `day`."""
    owed: Counter[str] = Counter()
    for payment in payments:
        if business_day(payment.paid_at) == day:
            shares = split_evenly(payment.cents, len(payment.sellers))
            owed.update(dict(zip(payment.sellers, shares, strict=True)))
    return owed
