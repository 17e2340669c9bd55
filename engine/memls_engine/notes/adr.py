"""Architecture decision records as adr-tools and MADR write them: their facts are in the body."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memls_engine.notes.dates import readings
from memls_engine.notes.frontmatter.entries import first_word
from memls_engine.notes.lifecycle import STATUS_WORDS, STATUSES, Standing, references_in
from memls_engine.notes.model import Section
from memls_engine.notes.names import stem

_FOLDERS = {"adr", "adrs", "decisions", "decision-records", "architecture-decisions"}
_NUMBERED = re.compile(r"(?i)(adr[-_ ]?)?(\d{1,6})(?!-\d\d-\d\d)(?:[-_. ]|$)")
_LABELLED = re.compile(r"(?im)^(?:[-*+] +)?[*_]{0,2}(status|date)[*_]{0,2}:[*_]{0,2} *(.+)")
_HEAD = 2000


class Record(NamedTuple):
    date: str | None
    standing: Standing


def decision_record(path: str, sections: Sequence[Section]) -> Record | None:
    """A numbered file is a record if its folder or name says so, or if it has a record's parts."""
    numbered = _NUMBERED.match(stem(path))
    if not numbered:
        return None
    head = "\n".join(section.text[:_HEAD] for section in sections[:2])
    labelled = {label.lower(): text for label, text in reversed(_LABELLED.findall(head))}
    texts = {section.title.lower(): section.text for section in reversed(sections)}
    status = (texts.get("status") or labelled.get("status", ""))[:_HEAD]

    in_place = numbered[1] or not _FOLDERS.isdisjoint(path.lower().split("/")[:-1])
    has_parts = status and any(title.startswith("decision") for title in texts)
    if not in_place and not has_parts:
        return None
    days = readings(labelled.get("date") or texts.get("date", ""))
    return Record(days[0].day if len(days) == 1 else None, _standing(status))


def _standing(text: str) -> Standing:
    statuses = ["active"]
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    for line in text.replace("__", "").split("\n"):
        if not line.lstrip().startswith(("[proposed", "{")):  # The templates list every status.
            statuses.append(STATUS_WORDS.get(first_word(line), "active"))
            supersedes += _named_after(r"super[sc]edes\b", line)
            superseded_by += _named_after(r"(?<!partially )(?<!partly )super[sc]eded\W+by\b", line)
    if superseded_by:
        statuses.append("superseded")
    return Standing(max(statuses, key=STATUSES.index), supersedes, superseded_by)


def _named_after(verb: str, line: str) -> tuple[str, ...]:
    match = re.search(rf"{verb}(.*?)(?=super[sc]ede[sd] |$)", line, re.IGNORECASE)
    return references_in(match[1]) if match else ()
