"""The wording by which a sentence gives itself away as noise."""

import re
from typing import Literal, NamedTuple

from memls_engine.recall.clauses import has_second_verb, has_verb

Noise = Literal["comment", "pleasantry", "session", "status", "log", "contents", "superseded"]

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
    there thx to too totally understood very welcome will wow yeah yep yes you your
"""
_PLEASANT_WORDS = frozenset(_PLEASANTRIES.split())
_GREETING = re.compile(r"(?:hi|hey|hello|thanks|thank you|good morning|good night|bye)\b")
_MAX_PLEASANTRY_WORDS = 14

_SPEAKER = r"(?:the )?(?:user|assistant|agent|claude(?: code)?|codex|i) "
_UNDER_WAY = r"(?:(?:i'm|i am|we're|we are|now|still|currently|started) ){1,2}"
_PURSUING = r"(?:working on|looking (?:into|at)|investigating|waiting (?:for|on)|continuing)\b"
_DOING = r"(?:(?:check|read|review|search|test|start|build|try)ing|running(?! on | out ))\b"
_LOOKED = r"(?:ran(?! out| into)|read|opened|listed|searched|grepped|checked|looked (?:at|into))\b"
_TOOL = r"(?=`|(?:the )?tests|npm|pytest|make|git|cargo|grep|ls)"
_END = r"(?: (?:now|again|locally|successfully|yet|today|so far))*(?=\W*$|[,;:(]| [-–—]| in \d)"


class _Openings(NamedTuple):
    """How one sort of noise starts. It is noise only if the rest states nothing."""

    sort: Noise
    spoken: str  # With the speaker's own verb, so that only a second one counts.
    bare: str  # With none, so that these words could be the subject of any verb that follows.

    def match(self, said: str) -> bool:
        if found := re.match(self.spoken, said):
            return not has_second_verb(said[found.end() :])
        found = re.match(self.bare, said)
        return found is not None and not has_verb(said[found.end() :])


_BOUNDARY = (
    r"(?:start|end|resum|clos)(?:ing|e?d)?(?: of)?(?: a| the)?(?: new)? (?:session|conversation)"
)
# Any other word would make "session" part of a longer name: "session start hook".
_WHEN_OR_WHY = r"(?=\W*$|\W+\d|\s*[^\w\s'-]| - | (?:at|on|in|for|from|with|by|after|to|\S*\d))"
_ANYWHERE = (
    _Openings(
        "session",
        rf"\W{{0,9}}(?:{_SPEAKER}|we ){_BOUNDARY}{_WHEN_OR_WHY}",
        r"[\W_]{0,9}(?:(?:new |the )?(?:session|conversation|chat)(?: \S{1,40})?"
        r" (?:start|end|resum|clos|open|beg[ai]n|finish|compact)(?:e?d|e)?"
        rf"|{_BOUNDARY}){_WHEN_OR_WHY}",
    ),
    _Openings(
        "status",
        rf"{_UNDER_WAY}(?:{_PURSUING}|(?:checking|reading|searching)\b|running {_TOOL})"
        rf"|still {_DOING}|{_PURSUING}(?= (?:why|whether|how|what)\b)"
        r"|(?:let me|i'll|i will)(?: now)? (?:check|look|run|read|search|start|take a look)\b",
        rf"{_PURSUING}|(?:ran|re-?ran|running) {_TOOL}|{_DOING}(?=.{{0,80}}\bnow\W?$)"
        r"|\w+ing\b(?=.{0,80}(?:\.\.\.|…)$)"
        r"|(?:wip|in progress|no (?:updates?|blockers)|nothing (?:new|to report)"
        rf"|heartbeat(?: ok)?)(?: to report)?(?:{_END}| on )",
    ),
)
# A guide may well say these things and mean them, so they are noise only in a journal.
_IN_A_JOURNAL = (
    _Openings(
        "pleasantry",
        rf"{_SPEAKER}(?:greeted|thanked|acknowledged|said (?:hi|hello|thanks|good ?\w+))\b"
        r"|(?:how can i help|let me know)\b|(?:hi|hey|hello)\b.*\?$",
        r"(?:hi|hey|hello|thanks(?! to)|thank you|good (?:morning|afternoon|evening|night)"
        r"|(?:good)?bye|acknowledged|noted|got it|sounds good|will do|see you|greeted|thanked)\b",
    ),
    _Openings(
        "status",
        rf"{_UNDER_WAY}{_DOING}|{_SPEAKER}{_LOOKED}"
        rf"|(?:{_SPEAKER}|we )?will (?:continue|look (?:at|into)|check|report|get back)\b"
        r"|(?:all |the )?(?:tests?|builds?|ci|lint)(?: are| is| all| still){0,2}"
        rf" (?:pass(?:e[sd]|ing)?|green|running|finished|succeeded|completed?){_END}",
        rf"{_DOING}|{_LOOKED}",
    ),
)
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


def noise_of(said: str, in_journal: bool) -> Noise | None:
    label, rest = split_label(said)
    tool_labels = _JOURNAL_TOOL_LABELS if in_journal else _TOOL_LABELS
    if _LOG_LINE.match(said) or label in tool_labels or rest.removesuffix(":") in tool_labels:
        return "log"
    if _KNOWLEDGE.search(said.lower().replace("’", "'")):
        return None
    if (stamped := _STAMPED.match(said)) and not has_verb(said[stamped.end() :].lower()):
        return "log"
    if _is_pleasantry(rest):
        return "pleasantry"
    # One word after "Status:" is the standing of a decision record.
    is_labelled = label in _STATUS_LABELS and " " in rest
    if is_labelled and not has_verb(rest):
        return "status"
    if not (in_journal or is_labelled):
        return next((one.sort for one in _ANYWHERE if one.match(rest)), None)
    sort = next((one.sort for one in (*_ANYWHERE, *_IN_A_JOURNAL) if one.match(rest)), None)
    return sort or ("status" if _is_unfinished(rest) else None)


def split_label(said: str) -> tuple[str, str]:
    """The speaker or label that opens a sentence, if any, and the rest; both in lower case."""
    lead = _LEAD.match(said)
    assert lead, "every part of the pattern is optional"
    return (lead["label"] or "").lower(), said[lead.end() :].lower().replace("’", "'")


def is_output(block: str) -> bool:
    """Whether a block of code is what a tool printed."""
    lines = [line for line in block.split("\n") if line.strip(" `~")]
    return 3 * sum(bool(_LOG_LINE.match(line)) for line in lines) >= len(lines)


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
