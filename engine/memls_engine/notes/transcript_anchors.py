"""The comments by which a daily log names the conversation that an entry was written from."""

import re
from collections.abc import Iterator

# The bounds keep a hostile note from costing time.
_COMMENT = re.compile(r"<!-- ?session:[^\n\0<]{0,1500}?-->")
# The path is unquoted and may hold spaces. Some agents name a database instead of a file.
_NAMING_A_FILE = re.compile(
    r"<!-- ?session:\S{0,200}(?: turn:(?P<turn>\S{0,200}))? (?:transcript|rollout):(?P<file>.*)-->"
)


def named_transcripts(text: str) -> Iterator[tuple[int, str, str | None]]:
    """Each anchor's offset, its file as written, and its turn."""
    for comment in _COMMENT.finditer(text):
        found = _NAMING_A_FILE.fullmatch(comment[0])
        if found and (file := found["file"].strip()):
            yield comment.start(), file, found["turn"] or None


def without_transcript_anchors(text: str) -> str:
    return _COMMENT.sub(" ", text) if "session:" in text else text
