"""What people write in Markdown beyond CommonMark: wiki links, tags, block IDs, imports, HTML."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from memls_engine.notes.markdown import FoundLink, Outline, definitions
from memls_engine.notes.slugs import slug

# Each pattern opens with a literal and looks behind it, which lets the search skip ahead in C.
_WIKI_LINK = re.compile(rb"\[\[(?<!\\\[\[)([^\[\]\n|]{1,500}?)(?:\\?\|[^\[\]\n]{0,500})?\]\]")
_URL_IN_BRACKETS = re.compile(r" ?(?:\(|（)https?://".encode())
_TAG = re.compile(rb"#(?<!\S#)(?<!\]: #)[A-Za-z0-9_\x80-\xff][\w/\x80-\xff-]{0,200}")
_BLOCK_ID = re.compile(rb"\^(?<!\S\^)[A-Za-z0-9-]+(?=[ \t]*$)", re.MULTILINE)
_IMPORT = re.compile(rb"@(?<![^\s(]@)([\w.~/\x80-\xff-]{0,500}[\w\x80-\xff])")

_HTML_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<([A-Za-z][\w.-]*+)\s[^<>]*+>", re.DOTALL)
_HTML_ATTRIBUTE = re.compile(
    rb"""\s(id|name|href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>{]+))""", re.IGNORECASE
)
_HTML_HEADING = re.compile(rb"<h[1-6][^<>]*+>([^<>]++)<", re.IGNORECASE)

_MEMORY_LINK = re.compile(r"mem:[\w.][\w./ -]*")
_TAG_WORD = re.compile(r"[\w/-]+")
_NUMBER_OR_COLOUR = re.compile(r"[\d/_-]+|(?=.*\d)(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})", re.I)
# Nested arrays, shell tests and templates that were left outside backticks.
_DATA_NOT_NAME = re.compile(r"""^\s*(?:["'$!-]|\.\.\.|:\w+:$)|^[\d\s.]*[,;]|; *\w+$|^\d$|[{}<>=]""")


class Extensions:
    """Finds these in prose only: never in code, nor in a CommonMark link."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._source = outline.source

    def wiki_links(self) -> Iterator[FoundLink]:
        for match in self._in_prose(_WIKI_LINK):
            start, target = match.start(), match[1].decode()
            if self._source.endswith(b"#", 0, start) and target.startswith("file:"):
                yield FoundLink(start - 1, match.end(), "include", target[len("file:") :].strip())
            elif _URL_IN_BRACKETS.match(self._source, match.end()):
                continue  # A Markdown link with a slip in it.
            elif target.strip() and not _DATA_NOT_NAME.search(target):
                yield FoundLink(start, match.end(), "wiki", target.strip())

    def imports(self) -> Iterator[FoundLink]:
        for match in self._in_prose(_IMPORT):
            yield FoundLink(*match.span(), "import", match[1].decode(errors="ignore"))

    def memory_links(self) -> Iterator[FoundLink]:
        for start, end, code in self._outline.code_spans:
            if _MEMORY_LINK.fullmatch(code):
                yield FoundLink(start, end, "memory", code[len("mem:") :])

    def html_links(self) -> Iterator[FoundLink]:
        for element, attribute, value, start, end in self._html_attributes:
            if (element, attribute) in ((b"a", b"href"), (b"img", b"src")):
                yield FoundLink(start, end, "html", _unescaped(value))

    def tags(self) -> Iterator[str]:
        for match in self._in_prose(_TAG):
            word = _TAG_WORD.match(match[0].decode(errors="ignore"), 1)
            if word and not _NUMBER_OR_COLOUR.fullmatch(word[0]):
                yield word[0].rstrip("/-")

    def landmarks(self) -> Iterator[tuple[int, str]]:
        """Where each starts, and its name."""
        for match in self._in_prose(_BLOCK_ID):
            yield match.start(), match[0].decode()
        for _, attribute, value, start, _ in self._html_attributes:
            if attribute in (b"id", b"name"):
                yield start, _unescaped(value)
        for start, end in self._outline.html:
            for match in _HTML_HEADING.finditer(self._source, start, end):
                yield match.start(), slug(match[1].decode().strip())

    @cached_property
    def _html_attributes(self) -> list[tuple[bytes, bytes, str, int, int]]:
        """The element, name, value, start and end of each attribute that can hold an address."""
        return [
            (tag[1].lower(), match[1].lower(), value.decode(), *match.span())
            for start, end in self._outline.html
            for tag in _HTML_TAG.finditer(self._source, start, end)
            if tag[1]
            for match in _HTML_ATTRIBUTE.finditer(self._source, *tag.span())
            if (value := match[2] or match[3] or match[4])
        ]

    def _in_prose(self, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        for match in pattern.finditer(self._source):
            starts, furthest_ends = self._not_prose
            # The second byte, so that `[[label]]` around a reference link counts as that link.
            before = bisect_right(starts, match.start() + 1)
            if not before or furthest_ends[before - 1] <= match.start():
                yield match

    @cached_property
    def _not_prose(self) -> tuple[list[int], list[int]]:
        """Where code, HTML and links start, and the furthest that any reaches by each start."""
        outline = self._outline
        ranges = [*outline.code_blocks, *outline.html, *definitions(self._source.decode()).values()]
        ranges += [span[:2] for span in outline.code_spans]
        ranges += [(link.start, link.end) for link in outline.links]
        ranges.sort()
        return [start for start, _ in ranges], list(accumulate([end for _, end in ranges], max))


def _unescaped(value: str) -> str:
    if "&" not in value:
        return value
    from html import unescape

    return unescape(value)
