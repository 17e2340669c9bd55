"""The wording by which a sentence gives itself away as noise."""

import re
from typing import Literal

Noise = Literal["comment", "pleasantry", "session", "status", "log", "contents"]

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

_ACTOR = r"(?:(?:the )?(?:user|assistant|agent|claude(?: code)?|codex|i|we) )?"
_SESSION = re.compile(
    r"[\W_]{0,9}(?:(?:new |the )?(?:session|conversation|chat)(?: \S{1,40})?"
    r" (?:start|end|resum|clos|open|beg[ai]n|finish|compact)(?:e?d|e)?\b"
    rf"|{_ACTOR}(?:start|end|resum|clos)(?:ing|e?d)?(?: of)?(?: a| the)?(?: new)?"
    r" (?:session|conversation)(?! (?:store|cookie|token|id)))"
)
_STATUS = re.compile(
    r"(?:(?:i'm|i am|we're|we are|now|still|currently|started) ){0,2}"
    r"(?:working on|looking (?:into|at)|investigating|waiting (?:for|on)|continuing)\b"
    r"|(?:i'm|i am|now|still|currently) (?:running|checking|reading|searching|building)\b"
    r"|\w+ing\b.{0,80}(?:\.\.\.|…|\bnow\W?)$"
    r"|(?:let me|i'll|i will)(?: now)? (?:check|look|run|read|search|start|take a look)\b"
    r"|(?:wip|in progress|no updates?|nothing (?:new|to report)|no blockers|heartbeat)\b"
    r"|(?:ran|re-?ran|running) (?:`|the tests|tests|npm|pytest|make|git|cargo|grep|ls)"
)
# "Waiting for the lock takes a minute" starts as a status does, and goes on to state a fact.
_GERUND_SUBJECT = re.compile(
    r"\w+ing [^,;]{1,120} (?:is|are|can|takes|needs|requires|causes|means|makes|breaks|fails"
    r"|blocks|gives|costs|deletes|resets) (?!in progress)"
)
_STATUS_LABELS = ("status", "status update", "progress", "wip", "standup")
_TOOL_LABELS = ("tool", "tool output", "tool result", "tool call", "output", "stdout", "stderr")

# A guide may well say these things and mean them, so they are noise only in a journal.
_JOURNAL_PLEASANTRY = re.compile(
    r"(?:hi|hey|hello|thanks|thank you|good (?:morning|afternoon|evening|night)|(?:good)?bye"
    r"|acknowledged|noted|got it|sounds good|will do|see you|how can i help|let me know)\b"
    rf"|{_ACTOR}(?:greeted|thanked|acknowledged|said (?:hi|hello|thanks|good ?(?:bye|morning)))\b"
)
_JOURNAL_STATUS = re.compile(
    r"(?:checking|running|reading|reviewing|searching|testing|starting|building|trying)\b"
    rf"|{_ACTOR}(?:ran|read|opened|listed|searched|grepped|checked|looked (?:at|into))\b"
    r"|(?:all |the )?(?:tests?|builds?|ci|lint)(?: are| is| all| still)?"
    r" (?:pass|green|running|finished|succeeded|complete)"
    r"|.{0,100}\b(?:in progress|no (?:changes|updates?|news) yet|nothing (?:new|to report)"
    r"|will (?:continue|look (?:at|into)|check|report|get back))\b"
)

_LOG_LINE = re.compile(
    r"[\s>*+-]{0,12}(?:\[?[\d:.,/TZ+ -]{8,35}\]? ?"
    r"\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\b"
    r"|\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
    r"|(?:TRACE|DEBUG|INFO)(?::|  | \[| \S+:)"
    r"|\[(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|[Tt]ool\b[^\]]{0,40})\]"
    r"|Traceback \(most recent|File \".{1,300}\", line \d|at \S{1,200} ?\(.{1,300}:\d+\)$"
    r"|npm (?:ERR!|WARN)|(?:PASS|FAIL)(?:ED)? |\S{1,200} (?:PASSED|FAILED)\b"
    r"|[= ]{0,80}\d+ (?:passed|failed)\b|[Ee]xit code:? \d|\$ \w)"
)


def noise_of(said: str, in_journal: bool) -> Noise | None:
    label, rest = split_label(said)
    if _LOG_LINE.match(said) or label in _TOOL_LABELS or rest.removesuffix(":") in _TOOL_LABELS:
        return "log"
    if _KNOWLEDGE.search(said.lower().replace("’", "'")) or _GERUND_SUBJECT.match(rest):
        return None
    if _SESSION.match(rest):
        return "session"
    if _is_pleasantry(rest, in_journal):
        return "pleasantry"
    # One word after "Status:" is the standing of a decision record.
    is_labelled = label in _STATUS_LABELS and " " in rest
    is_status = is_labelled or _STATUS.match(rest) or (in_journal and _JOURNAL_STATUS.match(rest))
    return "status" if is_status else None


def split_label(said: str) -> tuple[str, str]:
    """The speaker or label that opens a sentence, if any, and the rest; both in lower case."""
    lead = _LEAD.match(said)
    assert lead, "every part of the pattern is optional"
    return (lead["label"] or "").lower(), said[lead.end() :].lower().replace("’", "'")


def is_output(block: str) -> bool:
    """Whether a block of code is what a tool printed."""
    lines = [line for line in block.split("\n") if line.strip(" `~")]
    return 3 * sum(bool(_LOG_LINE.match(line)) for line in lines) >= len(lines)


def _is_pleasantry(said: str, in_journal: bool) -> bool:
    words = re.findall(r"\w+", said)
    if not 0 < len(words) <= _MAX_PLEASANTRY_WORDS:
        return False
    if in_journal and _JOURNAL_PLEASANTRY.match(said):
        return True
    # A greeting may name someone: "Thanks, Dana!"
    allowed = 1 if _GREETING.match(said) else 0
    return sum(word not in _PLEASANT_WORDS for word in words) <= allowed
