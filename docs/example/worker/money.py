"""Arithmetic on whole cents."""


def split_evenly(cents: int, parts: int) -> list[int]:
    """Shares that add up to `cents` exactly. The first ones take the remainder."""
    share, remainder = divmod(cents, parts)
    return [share + 1 if index < remainder else share for index in range(parts)]
