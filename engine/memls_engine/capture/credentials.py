"""Spotting an obvious credential before it is written where Git and agents will see it."""

import re

_TOKENS = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
    "an AWS access key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{22})",
    "a GitLab token": r"\bglpat-[\w-]{20}",
    "a Slack token": r"\bxox[abeprs]-\d[\w-]{9}|hooks\.slack\.com/services/T\w+/B\w+/\w{20}",
    "a Stripe key": r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "an API key": r"(?<![\w-])sk-(?:(?:ant|proj)-[\w-]{20}|[A-Za-z0-9]{20})",
    "a registry token": r"\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40}|hf_[A-Za-z0-9]{30})",
    "a JSON Web Token": r"(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{10}",
}
# These say only where a secret would stand, so the value has to look like one too.
_PLACES = {
    "a password in a URL": r"://[^\s/:@]{0,100}+:(?P<value>[^\s/@]{6,200}+)@",
    "a bearer token": r"(?i)\b(?:bearer|authorization: *basic) +(?P<value>[\w.+/=~-]{16,}+)",
    "a password or key": (
        r"(?i)(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_ -]?key)"
        r"""["'`]?(?: ?[:=]{1,2} ?| is )["'`]?(?P<value>[^\s"'`,;]{8,200}+)"""
    ),
}
_PLACEHOLDER = re.compile(
    r"(?i)^[$<{%\[*~/.]|\.\.\.|…|xxxx|\*\*\*|^(?:your|my)[_-]|changeme|redacted|placeholder"
    r"|^(?:pass(?:word)?|secret|postgres)$|://"
)
# A name, a call or a path says where the secret is kept.
_CODE = re.compile(r"[A-Z][A-Z\d]*+(?:_[A-Z\d]++)+|[A-Za-z_]++(?:\.\w++)+|[A-Za-z_][\w.]*+[(\[].*")
# The digits in these say what kind of thing a secret is: `base64url`, `OAuth2Token`.
_STANDARDS = re.compile(
    r"(?i)base(?:32|58|64)|(?:sha|aes|rsa|[ehpr]s)-?(?:128|256|384|512|2048|4096)|sha-?1|md5"
    r"|oauth[12]|auth0|utf-?(?:8|16)|uuid-?v?[47]|argon2|pbkdf2|ed25519|x\.?509|1password"
)


def find_credential(text: str) -> tuple[str, int] | None:
    """What the first credential seems to be, and its line. Never the credential itself."""
    for name, pattern in _TOKENS.items():
        if match := re.search(pattern, text):
            return name, _line_of(match)
    for name, pattern in _PLACES.items():
        for match in re.finditer(pattern, text):
            if _looks_secret(match["value"].rstrip(".)"), in_url="://" in pattern):
                return name, _line_of(match)
    return None


def _looks_secret(value: str, *, in_url: bool) -> bool:
    if _PLACEHOLDER.search(value) or _CODE.fullmatch(value):
        return False
    if in_url:
        return True
    # `base64-encoded` and `32-character` are words; in a secret the digits don't stand apart.
    is_words = re.fullmatch(r"(?:[A-Za-z]++\d{0,3}+|\d++)(?:-[a-z]++)+", value)
    has_digits = any(map(str.isdigit, _STANDARDS.sub("", value)))
    return not is_words and has_digits and any(map(str.isalpha, value))


def _line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1
