"""A few sentences of a note as plain text, in which only code spans keep their form.

Images, HTML and link targets are gone before any front end sees the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pyromark

EXCERPT_CHARS = 280
_READ_CHARS = 8_000

# Lines that name things and say nothing of them: a table of contents, and the directives
# from which documentation is generated.
LISTING = re.compile(
    r"^(?:[ \t]*+(?:[-*+]|\d+\.) +\[[^\n]{1,200}\]\([^()\s]*+\)[ \t]*+$"
    r"|::: \w++\.[\w.]++$(?:\n[ \t]+\S.*+)*+|(?:\[\]\(\))?\{:? ?#[\w.-]++ ?\}$)\n?",
    re.MULTILINE,
)

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_GFM
)
_BLOCKS = ("Paragraph", "Item", "Heading", "TableRow", "TableHead", "CodeBlock", "List")
# Control characters are taken out of the text, so this one can stand around code spans.
_CODE = "\x01"
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\x01])|(?<=[。！？])")
_TITLE_SPAN = re.compile(r"(?<!`)`( *+[^`]++)`(?!`)")
_TITLE_END = re.compile(r"(?:\.| ·|(?<=[!?]))(?: |$)|。 ?|(?<=[！？]) ?|$")
_SCRIPT = re.compile(r"<(/?)(?:script|style)\b", re.IGNORECASE)
# Links whose definitions are in another section, so that the parser took them for text.
_REFERENCE = re.compile(r"(?<![\w\]\x01])\[([^\[\]]{0,200})\]\[[\w .-]{0,100}\]")
# Images of that kind, and the icons and attribute lists of documentation generators.
_DECORATION = re.compile(
    r"!\[[^\[\]\x01]{0,200}\]\[[\w .-]{0,100}\]|(?<![\w:]):[a-z]++(?:-[a-z\d]++)++:"
    r"|(?<=\S)\{:? (?:[.#]|\w++=\")[^{}\x01]{0,100}\}"
)
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?|:::+|///+) ?[\w.-]*(?: \"[^\"]*\"| \|)? ?")


class Piece(NamedTuple):
    text: str
    is_code: bool = False


Excerpt = tuple[Piece, ...]


class _Block(NamedTuple):
    text: str
    is_code: bool


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text).split())


def excerpt(markdown: str, naming: re.Pattern[str] | None = None) -> Excerpt:
    """The text from the first sentence that `naming` matches, or else from the start."""
    said = LISTING.sub("", markdown[:_READ_CHARS])
    blocks = [block for block in _blocks(said) if block.text]
    prose = [block.text for block in blocks if not block.is_code]
    code = [block.text for block in blocks if block.is_code]
    if naming is not None:
        for number, text in enumerate(prose):
            if found := naming.search(text):
                return _pieces(_from_match(prose, number, found.start()))
        for text in code:
            if naming.search(text):
                # The sentence before an example says more than the example's one line alone.
                opening = _cut(prose[0], EXCERPT_CHARS // 2) if prose else ""
                return _pieces(f"{opening} {_CODE}{_cut(text, EXCERPT_CHARS // 2)}{_CODE}".strip())
    if not prose and code:
        return (Piece(_cut(code[0], EXCERPT_CHARS), is_code=True),)
    return _pieces(_cut(_joined(prose), EXCERPT_CHARS))


def title_pieces(title: str) -> Excerpt:
    """Of a title's markup only code spans count: `__init__` and `<T>` are meant as written."""
    return _pieces(_TITLE_SPAN.sub(rf"{_CODE}\1{_CODE}", one_line(title)))


def after_title(quoted: Excerpt, title: str) -> Excerpt:
    """The excerpt without an opening that its title is a copy of, as that of a memory often is."""
    text, said = _marked(quoted), _marked(excerpt(title.removesuffix("…")))
    if not said or not text.startswith(said):
        return quoted
    rest = text.removeprefix(said)
    if title.endswith("…"):
        return _pieces(f"…{rest.lstrip(' ,;:')}") if rest.strip(".…") else ()
    end = _TITLE_END.match(text, len(said))
    return _pieces(text[end.end() :]) if end else quoted


def _marked(pieces: Excerpt) -> str:
    return "".join(f"{_CODE}{text}{_CODE}" if is_code else text for text, is_code in pieces)


def _from_match(prose: list[str], number: int, offset: int) -> str:
    if len(whole := _joined(prose)) <= EXCERPT_CHARS:
        return whole
    text = prose[number]
    start = 0
    if offset > EXCERPT_CHARS // 2:
        start = max((end.end() for end in _SENTENCE_END.finditer(text, 0, offset + 1)), default=0)
    opening = ""
    if offset - start > EXCERPT_CHARS * 2 // 3:  # A very long sentence.
        start = offset - EXCERPT_CHARS // 3
        start = text.find(" ", start, offset) + 1 or start
        opening = "…"
    if text.count(_CODE, 0, start) % 2:
        opening += _CODE
    return _cut(_joined([opening + text[start:], *prose[number + 1 :]]), EXCERPT_CHARS)


def _joined(blocks: list[str]) -> str:
    """List items and table rows often end in no mark of their own."""
    ended = [text if text.endswith(tuple(".!?:;。！？：")) else f"{text} ·" for text in blocks[:-1]]
    return " ".join(ended + blocks[-1:])


def _cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    ends = [end.start() for end in _SENTENCE_END.finditer(text, most * 2 // 3, most + 2)]
    if ends:
        return text[: ends[-1]]
    space = text.rfind(" ", most // 2, most)
    kept = text[: most if space < 0 else space].rstrip(" ·,")
    return f"{kept}{_CODE * (kept.count(_CODE) % 2)}…"


def _pieces(text: str) -> Excerpt:
    parts = enumerate(text.split(_CODE))
    return tuple(Piece(part, is_code=number % 2 == 1) for number, part in parts if part)


def _blocks(markdown: str) -> Iterator[_Block]:
    """Each paragraph, item and row as one line, and each line of a code block."""
    parts: list[str] = []
    in_code = False
    unseen = 0  # How deep in images and scripts.
    for event in pyromark.events(markdown, options=_OPTIONS):
        kind, value = (event, "") if isinstance(event, str) else next(iter(event.items()))
        name = next(iter(value)) if isinstance(value, dict) else str(value)
        if kind in ("Start", "End") and name in _BLOCKS:
            yield from _ended("".join(parts), in_code)
            parts, unseen, in_code = [], 0, kind == "Start" and name == "CodeBlock"
        elif kind in ("Start", "End") and name == "Image":
            unseen += 1 if kind == "Start" else -1
        elif kind == "InlineHtml" and (tag := _SCRIPT.match(name)):
            unseen += -1 if tag[1] else 1
        elif unseen > 0:
            continue
        elif kind == "Text":
            parts.append(_CONTROLS.sub("", name))
        elif kind == "Code":
            parts.append(f"{_CODE}{one_line(name)}{_CODE}")
        elif kind == "Start" and name == "TableCell" and parts:
            parts.append(" – ")
        elif kind in ("SoftBreak", "HardBreak") or name.startswith("<br"):
            parts.append(" ")
    yield from _ended("".join(parts), in_code)


def _ended(text: str, is_code: bool) -> list[_Block]:
    if is_code:
        return [_Block(" ".join(line.split()), True) for line in text.split("\n")]
    text = _REFERENCE.sub(r"\1", _DECORATION.sub("", text))
    marker = _ADMONITION.match(text)
    return [_Block(" ".join(text[marker.end() if marker else 0 :].split()), False)]
