"""Where frontmatter is, and whether a `---` opens it or is only a rule."""

import re
from typing import Literal, NamedTuple

# An editor's buffer may still have the file's byte order mark.
_OPENING = re.compile(
    r"(?:\ufeff|\ufeff?\s*?^)(-{3,}|\+{3})(?:ya?ml|toml|json)?[ \t]*(?:\n|\Z)", re.MULTILINE
)
_CLOSING = {
    "-": re.compile(r"^(?:-{3,}|\.{3})[ \t]*(?:\n|\Z)", re.MULTILINE),
    "+": re.compile(r"^\+{3}[ \t]*(?:\n|\Z)", re.MULTILINE),
}
_KEY = re.compile(r"""[ \t]*+(?:\{|["']?[\w$@][\w .$/:-]{0,60}?["']?[ \t]?(?:[:=]|：)(?!//))""")
# Unlike `Warning: this is prose`, a key that programs read is in lower case or well known.
_SURE_KEY = re.compile(
    r"""^[ \t]*+["']?(?:[a-z_][\w-]*+|(?i:title|tags|date|status|recall|sensitivity|audience))"""
    r"""["']?[ \t]?[:=](?!//)""",
    re.MULTILINE,
)
_NOT_PROSE = (" ", "\t", "#", "-", "[", "]", "}")


class Block(NamedTuple):
    syntax: Literal["yaml", "toml"]  # JSON counts as YAML.
    text: str  # Between the fences, with its last line end.
    line: int  # Where `text` starts.
    start: int  # The offsets of `text` in the note.
    end: int
    body_start: int


def find_block(note: str) -> Block | None:
    """The note's frontmatter, if it has any and it is closed."""
    block = _fenced(note)
    return block if block and _is_frontmatter(block.text) and not _runs_into_body(block) else None


def find_unclosed_block(note: str) -> Block | None:
    """In a note where `find_block` finds nothing, the keys after an opening fence."""
    opening = _OPENING.match(note)
    if not opening:
        return None
    lines = note[opening.end() :].split("\n")
    text = "\n".join(lines[: _body_start(lines)])
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if not _SURE_KEY.match(first) and not (lines[0].strip() and _SURE_KEY.search(text)):
        return None
    return _block(note, opening, opening.end() + len(text), body_start=0)


def _fenced(note: str) -> Block | None:
    opening = _OPENING.match(note)
    closing = opening and _CLOSING[opening[1][0]].search(note, opening.end())
    return _block(note, opening, closing.start(), closing.end()) if opening and closing else None


def _block(note: str, opening: re.Match[str], end: int, body_start: int) -> Block:
    start = opening.end()
    is_toml = opening[1] == "+++" or "toml" in opening[0]
    line = note.count("\n", 0, start) + 1
    return Block("toml" if is_toml else "yaml", note[start:end], line, start, end, body_start)


def _is_frontmatter(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    set_apart = text.startswith("\n") or text.endswith("\n\n")  # As text between two rules is.
    if not lines:
        return not text.strip() or not set_apart
    if _KEY.match(lines[0]):
        return not set_apart or bool(_SURE_KEY.search(text)) or lines[0].startswith("{")
    touches_a_fence = not (text.startswith("\n") and text.endswith("\n\n"))
    return touches_a_fence and bool(_SURE_KEY.search(text))


def _runs_into_body(block: Block) -> bool:
    """The closing fence was forgotten, and what looks like it is a rule further down."""
    lines = block.text.rstrip().split("\n")
    ends_as_data = lines[-1].startswith((" ", "\t", "]", "}")) or _SURE_KEY.match(lines[-1])
    return block.syntax == "yaml" and not ends_as_data and _body_start(lines) < len(lines)


def _body_start(lines: list[str]) -> int:
    """The index of the first line of prose that follows a blank line or a heading."""
    for index in range(1, len(lines)):
        line, before = lines[index], lines[index - 1]
        is_prose = line and not line.startswith(_NOT_PROSE) and not _KEY.match(line)
        if is_prose and (not before.strip() or before.startswith("#")):
            return index
    return len(lines)
