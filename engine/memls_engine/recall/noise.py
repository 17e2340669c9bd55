"""Stage 4: the parts of a note that record activity and not knowledge.

Daily logs mix both, so each sentence and each block of code is judged on its own.
"""

import re
from collections import Counter
from typing import Literal, NamedTuple

from memls_engine.recall.passages import Piece, pieces

Noise = Literal["comment", "pleasantry", "session", "status", "log", "contents"]

# Notes that somebody wrote on purpose. An error message in a lesson is what finds it.
_DELIBERATE_KINDS = ("decision", "preference", "lesson", "fact", "how-to")

# A bullet, a time, and a speaker: "- 09:12 **User**: ".
_LEAD = re.compile(
    r"[\s>*+-]{0,12}(?:\[[ x]\] )?(?:\[?\d\d?:\d\d(?::\d\d)?\]?[ :–—-]{1,3})?"
    r"(?:\**(?P<label>[\w ]{1,24})(?:\*\*:|:\*\*|:) )?"
)
_KNOWLEDGE = re.compile(
    r"\b(?:decid|decision|chose|agreed|because|instead|prefer|always|never|must|lesson|learn"
    r"|root cause|caused by|the cause|turn(?:s|ed) out|fixed|the fix|resolved|solved|workaround"
    r"|actually|correction|switched|reverted|from now on|should|don't use|do not)"
)
_PLEASANTRIES = """
    absolutely ack acknowledged afternoon again agree ah all alright amazing awesome bye care
    cheers cool day do evening everyone exactly fine folks for good goodbye got great have hello
    help hey hi how it later lgtm lol looks lot makes morning much nice night no noted oh ok okay
    perfect problem right see sense so soon sounds sure take talk team thank thanks that the there
    thx to too totally understood very welcome will wow yeah yep yes you your a are s
"""
_PLEASANT_WORDS = frozenset(_PLEASANTRIES.split())
_GREETING = re.compile(r"(?:hi|hey|hello|thanks|thank you|good morning|good night|bye)\b")
_MAX_GREETING_WORDS = 12
_SESSION = re.compile(
    r"[\W_]{0,9}(?:(?:new |the )?(?:session|conversation|chat)(?: \S{1,40})?"
    r" (?:start|end|resum|clos|open|beg[ai]n|finish|compact)(?:e?d|e)?\b"
    r"|(?:start|end|resum|clos)(?:ing|e?d)?(?: of)?(?: a| the)?(?: new)? (?:session|conversation)"
    r"(?![ ](?:store|cookie|token|id)))"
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
_STATUS_LABELS = ("status", "status update", "progress", "wip", "standup")
_TOOL_LABELS = ("tool", "tool output", "tool result", "tool call", "output", "stdout", "stderr")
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
_LINK_ITEM = re.compile(r"[ \t]*[-*+] \[[^\n]{1,300}\](?:\([^\s]{1,300}\))?")
_CONTENTS_FROM_LINKS = 8


class Cleaned(NamedTuple):
    pieces: list[Piece]  # What is left.
    removed: Counter[Noise]


def clean(text: str, kind: str) -> Cleaned:
    found = pieces(text)
    noise = _find_noise(text, found, kind)
    # "Ana: Hi!" stays where Ana goes on to say something, or the quote would lose its speaker.
    speaking = {piece.block for piece in found if piece not in noise}
    kept = [
        piece
        for piece in found
        if piece not in noise or (piece.block in speaking and _names_speaker(text, piece))
    ]
    return Cleaned(kept, Counter(noise.values()))


def _names_speaker(text: str, piece: Piece) -> bool:
    lead = _LEAD.match(text, piece.start, piece.end)
    return bool(lead and lead["label"]) and _prose_noise(text[slice(*piece[:2])]) == "pleasantry"


def _find_noise(text: str, found: list[Piece], kind: str) -> dict[Piece, Noise]:
    noise: dict[Piece, Noise] = {}
    for piece in found:
        said = text[piece.start : piece.end].strip()
        if said.startswith("<!--") and said.endswith("-->"):
            noise[piece] = "comment"
        elif kind not in _DELIBERATE_KINDS and not piece.is_code and (sort := _prose_noise(said)):
            noise[piece] = sort
    # A table of contents has the words of every note, and the answer of none.
    links = [piece for piece in found if _LINK_ITEM.fullmatch(text, piece.start, piece.end)]
    if len(links) >= _CONTENTS_FROM_LINKS:
        noise |= dict.fromkeys(links, "contents")
    # In a guide, pasted output is an example. It is noise in a log, or with nothing around it.
    has_prose = any(not piece.is_code and piece not in noise for piece in found)
    is_log = kind == "event" or not {"session", "status"}.isdisjoint(noise.values())
    if kind not in _DELIBERATE_KINDS and (is_log or not has_prose):
        for piece in found:
            if piece.is_code and _is_output(text[piece.start : piece.end]):
                noise[piece] = "log"
    return noise


def _prose_noise(said: str) -> Noise | None:
    if _LOG_LINE.match(said):
        return "log"
    lead = _LEAD.match(said)
    assert lead, "every part of the pattern is optional"
    label, rest = (lead["label"] or "").lower(), said[lead.end() :].lower().replace("’", "'")
    if label in _TOOL_LABELS or rest.removesuffix(":") in _TOOL_LABELS:
        return "log"
    if _KNOWLEDGE.search(said.lower()):
        return None
    if _SESSION.match(rest):
        return "session"
    # One word after "Status:" is the standing of a decision record.
    if (label in _STATUS_LABELS and " " in rest) or _STATUS.match(rest):
        return "status"
    return "pleasantry" if _is_pleasantry(rest) else None


def _is_pleasantry(said: str) -> bool:
    words = re.findall(r"\w+", said)
    others = [word for word in words if word not in _PLEASANT_WORDS]
    # A greeting may name someone: "Thanks, Dana!"
    allowed = 1 if _GREETING.match(said) else 0
    return 0 < len(words) <= _MAX_GREETING_WORDS and len(others) <= allowed


def _is_output(block: str) -> bool:
    lines = [line for line in block.split("\n") if line.strip(" `~")]
    return 3 * sum(bool(_LOG_LINE.match(line)) for line in lines) >= len(lines)
