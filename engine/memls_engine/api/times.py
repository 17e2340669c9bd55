"""How results spell a point in time."""

from datetime import UTC, datetime


def local_time(seconds: float) -> str:
    """ISO 8601 in local time with its offset, to the second."""
    return datetime.fromtimestamp(seconds, UTC).astimezone().isoformat(timespec="seconds")
