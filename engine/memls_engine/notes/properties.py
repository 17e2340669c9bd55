"""Wiki links in frontmatter, which Obsidian writes as `related: "[[Note]]"`."""

import re

from memls_engine.notes.frontmatter.entries import Frontmatter, Value, plain_key, value_at
from memls_engine.notes.model import Link

SUCCESSION_KEYS = ("supersedes", "supercedes", "superseded_by", "superceded_by")

_WIKI_LINK = r"\[\[([^\[\]|{}<>]+)(?:\|[^\[\]]*)?\]\]"
# A successor is an edge of another kind, and a date links to a daily note that need not exist.
_NOT_LINKS = {*map(plain_key, SUCCESSION_KEYS)}
_DAY = r"\d{4}-\d\d-\d\d"


def property_links(keys: Frontmatter) -> list[Link]:
    return [
        Link(0, "wiki", target.text, value.span.line, (0, 0), in_frontmatter=value.span)
        for entry in keys.entries()
        for value in entry.values
        if (target := wiki_target(value))
        and plain_key(entry.keys[-1]) not in _NOT_LINKS
        and not re.fullmatch(_DAY, target.text)
    ]


def wiki_target(value: Value) -> Value | None:
    """What is between the brackets, if the value is one wiki link."""
    link = value.text.startswith("[[") and re.fullmatch(_WIKI_LINK, value.text)
    return value_at(link[1], value.span.line, value.span.column + 2) if link else None
