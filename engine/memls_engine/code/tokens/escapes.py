"""The value of a string's text, so that the choice of quotes and escapes doesn't count."""

import re
import sys

_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
_ESCAPE = re.compile(
    r"""\\(?: (?: x(?P<byte>[0-9a-fA-F]{2}) | u(?P<short>[0-9a-fA-F]{4})
                | U(?P<long>[0-9a-fA-F]{8}) )
            | N(?P<name>\{[^}\\]*\}) | (?P<other>.) )""",
    re.VERBOSE | re.DOTALL,
)


def unescaped(text: str, *, is_bytes: bool = False) -> str:
    """An escape that isn't understood is marked, so that it differs from any literal text."""

    def value(escape: re.Match[str]) -> str:
        digits = escape["byte"] or (None if is_bytes else escape["short"] or escape["long"])
        if digits and int(digits, 16) <= sys.maxunicode:
            return chr(int(digits, 16))
        if escape["name"] and not is_bytes:
            return f"\0N{escape['name'].upper()}"
        other = escape["other"] or ""
        if other in _CONTROLS:
            return _CONTROLS[other]
        if other in ("\\", "'", '"'):
            return other
        return f"\0{other}" if other.isdigit() or other == "a" else escape[0]

    return _ESCAPE.sub(value, text)
