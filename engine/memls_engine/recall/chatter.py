"""The wording by which a sentence gives itself away as noise."""

import re
from typing import Literal

from memls_engine.recall.clauses import has_verb
from memls_engine.recall.openings import Activity, activity_of, is_routine

Noise = Activity | Literal["comment", "log", "contents", "superseded"]

# A bullet, a time, and a speaker: "- 09:12 **User**: ".
_LEAD = re.compile(
    r"[\s>*+-]{0,12}(?:\[[ x]\] )?(?:\[?\d\d?:\d\d(?::\d\d)?\]?[ :–—-]{1,3})?"
    r"(?:\**(?P<label>[\w ]{1,24})(?:\*\*:|:\*\*|:) )?"
)
# Decisions, corrections, preferences and outcomes, which stay whatever else the sentence says.
_KNOWLEDGE = re.compile(
    r"\b(?:decid|decision|chose|agreed|because|instead|prefer|always|never|must|lesson|learn"
    r"|root cause|caused by|the cause|turn(?:s|ed) out|fixed|the fix|resolved|solved|workaround"
    r"|actually|correct(?:ed|ion)|switched|reverted|from now on|should|don't use|do not"
    r"|found that|showed|revealed|deployed|released|shipped|merged|migrated|after (?:we|\w+ing)\b"
    r"|(?:let's|we'll|we will) (?:use|keep|drop|go with))"
)

_PLEASANTRIES = """
    a absolutely ack acknowledged afternoon again agree ah all alright amazing are awesome bye care
    cheers cool day do evening everyone exactly fine folks for good goodbye got great have hello
    help hey hi how it later lgtm lol looks lot makes morning much nice night no noted oh ok okay
    perfect problem right s see sense so soon sounds sure take talk team thank thanks that the
    there thx to today tomorrow too totally understood very welcome will wow yeah yep yes you your
"""
_PLEASANT_WORDS = frozenset(_PLEASANTRIES.split())
_GREETING = re.compile(r"(?:hi|hey|hello|thanks|thank you|good morning|good night|bye)\b")
_MAX_PLEASANTRY_WORDS = 14

_UNFINISHED = re.compile(
    r"(?: is| are)?(?: still)? (?:in progress|ongoing|under ?way|still \w+ing"
    r"|no (?:changes|updates?|news) yet|nothing (?:new|to report))\W*$"
)
_STATUS_LABELS = ("status", "status update", "progress", "wip", "standup")
_TOOL_LABELS = ("tool output", "tool result", "tool call", "stdout", "stderr")
_JOURNAL_TOOL_LABELS = (*_TOOL_LABELS, "tool", "output")

_LOG_LINE = re.compile(
    r"[\s>*+-]{0,12}(?:\[?[\d:.,/TZ+ -]{8,35}\]? ?"
    r"\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\b"
    r"|\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?!\S* [A-Z][a-z]+ )"
    r"|(?:TRACE|DEBUG|INFO)(?::|  | \[| \S+:)"
    r"|\[(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|[Tt]ool\b[^\]]{0,40})\]"
    r"|Traceback \(most recent|File \".{1,300}\", line \d|at \S{1,200} ?\(.{1,300}:\d+\)$"
    r"|npm (?:ERR!|WARN)|(?:PASS|FAIL)(?:ED)? |\S{1,200} (?:PASSED|FAILED)\b"
    r"|[= ]{0,80}\d+ (?:passed|failed)\b|[Ee]xit code:? \d+(?!\d| [a-z])|\$ \w)"
)

# A timestamp and a capitalised word, which may open a person's sentence as well as a program's.
_STAMPED = re.compile(r"[\s>*+-]{0,12}\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S* \w+")
_LOGGED = re.compile(
    r" (?:start|stopp|finish|complet|connect|load|warm|initiali[sz]|receiv|process)ed"
    r"(?=\W*$| (?:in|on|at|with) \S*(?: \S+)?$)"
)


def noise_of(said: str, in_journal: bool) -> Noise | None:
    label, rest = split_label(said)
    tool_labels = _JOURNAL_TOOL_LABELS if in_journal else _TOOL_LABELS
    if _LOG_LINE.match(said) or label in tool_labels or rest.removesuffix(":") in tool_labels:
        return "log"
    if _KNOWLEDGE.search(said.lower().replace("’", "'")):
        return None
    if (stamped := _STAMPED.match(said)) and not _is_a_statement(said[stamped.end() :].lower()):
        return "log"
    if _is_pleasantry(rest):
        return "pleasantry"
    # One word after "Status:" is the standing of a decision record.
    is_labelled = label in _STATUS_LABELS and " " in rest
    if is_labelled and (not has_verb(rest) or is_routine(rest)):
        return "status"
    if not (in_journal or is_labelled):
        return activity_of(rest, in_journal=False)
    return activity_of(rest, in_journal=True) or ("status" if _is_unfinished(rest) else None)


def split_label(said: str) -> tuple[str, str]:
    """The speaker or label that opens a sentence, if any, and the rest; both in lower case."""
    lead = _LEAD.match(said)
    assert lead, "every part of the pattern is optional"
    return (lead["label"] or "").lower(), said[lead.end() :].lower().replace("’", "'")


def is_output(block: str) -> bool:
    """Whether a block of code is what a tool printed."""
    lines = [line for line in block.split("\n") if line.strip(" `~")]
    return 3 * sum(bool(_LOG_LINE.match(line)) for line in lines) >= len(lines)


def _is_a_statement(after_a_stamp: str) -> bool:
    """A program writes "Cache warmed in 3s": one past form, with no object."""
    return has_verb(_LOGGED.sub(" ", after_a_stamp, count=1))


def _is_unfinished(said: str) -> bool:
    """Despite its verb, "the rebuild is in progress" says only that nothing is known yet."""
    found = _UNFINISHED.search(f" {said}")
    return found is not None and not has_verb(said[: found.start()])


def _is_pleasantry(said: str) -> bool:
    words = re.findall(r"\w+", said)
    # A bare yes or no is the answer to what stands above it.
    if not 0 < len(words) <= _MAX_PLEASANTRY_WORDS or words in (["yes"], ["no"]):
        return False
    # A greeting may name someone: "Thanks, Dana!"
    allowed = 1 if _GREETING.match(said) else 0
    return sum(word not in _PLEASANT_WORDS for word in words) <= allowed
