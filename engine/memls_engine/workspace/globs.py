"""The one glob dialect: `exclude`, `--path`, a note's `paths`, and Git's ignore rules.

`*` and `?` stay within a name, `**` crosses folders, and `[a-z]` is a set of characters.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

MAX_LENGTH = 1_000
MAX_ALTERNATIVES = 100

_NEVER = "(?!)"
_TOKEN = r"(?s)\\.|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]]){0,200}+\]|\*+|."
_SET_MEMBER = r"(?s)\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?"
_NAMED_SETS = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of index paths. Any text is a pattern; one over the length limit is a plain path.

    As in `.gitignore`, a pattern without `/` applies at any depth, a folder stands for all that
    is in it, and `!pattern` takes back an earlier match. `{a,b}` gives alternatives.
    """
    return _matcher(tuple(map(_composed, patterns)))


@lru_cache(maxsize=1024)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    last_first = [
        (not pattern.startswith("!"), re.compile(_path_regex(pattern.removeprefix("!")), re.DOTALL))
        for pattern in reversed([pattern.strip() for pattern in patterns])
    ]

    def matches(path: str) -> bool:
        path = _composed(path)
        for verdict, regex in last_first:
            if regex.match(path):
                return verdict
        return False

    return matches


def _composed(text: str) -> str:
    """macOS tools often save `é` in a name as two characters, and a keyboard gives one."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _path_regex(pattern: str) -> str:
    if not pattern:
        return _NEVER
    end = "/" if pattern.endswith("/") else r"(?:/|\Z)"
    # A real path such as `app/[id]/page.tsx` must match itself.
    choices = [re.escape(pattern.removeprefix("./").strip("/")) + end]
    for glob in alternatives(pattern) if len(pattern) <= MAX_LENGTH else ():
        anchored = "/" in glob.rstrip("/")
        body = glob.removeprefix("./").strip("/")
        if body in ("", "."):
            return ""
        choices.append(translate(body if anchored else f"**/{body}") + end)
    return "|".join(choices)


def alternatives(pattern: str) -> list[str]:
    """Expand braces, innermost first. Past the limit, the remaining braces are plain text."""
    globs = [pattern]
    for _ in range(MAX_ALTERNATIVES):
        expanded = list(dict.fromkeys(new for glob in globs for new in _expand_once(glob)))
        if expanded == globs or len(expanded) > MAX_ALTERNATIVES:
            break
        globs = expanded
    return globs


def _expand_once(glob: str) -> list[str]:
    braces = "{" in glob and re.search(r"(?<!\\)\{([^{},]*+,[^{}]*+)\}", glob)
    if not braces:
        return [glob]
    choices = braces[1].split(",")[: MAX_ALTERNATIVES + 1]
    return [glob[: braces.start()] + choice.strip() + glob[braces.end() :] for choice in choices]


def translate(glob: str) -> str:
    """A regular expression for a whole path.

    Every wildcard but the last takes its first fit and never gives it back. That finds a match
    whenever there is one, and keeps `*a*a*a*a*b` from taking exponential time.
    """
    names = glob.split("/")
    runs: list[list[str]] = [[]]  # The names between one `**` and the next.
    for name in names[:-1]:
        if _crosses_folders(name):
            runs.append([])
        else:
            runs[-1].append(_name_regex(name) + "/")
    runs[-1].append(".*" if _crosses_folders(names[-1]) else _name_regex(names[-1]))
    return _join_runs(runs, "(?:[^/]+/)*")


def _crosses_folders(name: str) -> bool:
    return len(name) > 1 and not name.strip("*")


def _name_regex(name: str) -> str:
    runs: list[list[str]] = [[]]  # The characters between one `*` and the next.
    for token in re.findall(_TOKEN, name):
        if token.startswith("*"):
            runs.append([])
        elif token == "?":
            runs[-1].append("[^/]")
        elif token.startswith("[") and len(token) > 1:
            runs[-1].append(_set_regex(token[1:-1]))
        else:
            runs[-1].append(re.escape(token[-1]))
    return _join_runs(runs, "[^/]*")


def _join_runs(runs: list[list[str]], wildcard: str) -> str:
    first, *rest = ("".join(run) for run in runs)
    if not rest:
        return first
    middle = "".join(f"(?>{wildcard}?{run})" for run in rest[:-1])
    return first + middle + wildcard + rest[-1]


def _set_regex(members: str) -> str:
    negated = members.startswith(("!", "^"))
    ranges = ""
    for named, low, high in re.findall(_SET_MEMBER, members[negated:]):
        if named:
            ranges += _NAMED_SETS.get(named, "")
        else:
            ranges += re.escape(low) + (f"-{re.escape(high)}" if high > low else "")
    if negated:
        return f"[^/{ranges}]"
    return f"(?!/)[{ranges}]" if ranges else _NEVER
