"""How a sentence starts that only reports activity. It is noise if the rest states nothing."""

import re
from typing import Literal, NamedTuple

from memls_engine.recall.clauses import clauses, has_second_verb, has_verb

Activity = Literal["pleasantry", "session", "status"]

_SPEAKER = r"(?:the )?(?:user|assistant|agent|claude(?: code)?|codex|i) "
_UNDER_WAY = r"(?:(?:i'm|i am|we're|we are|now|still|currently|started) ){1,2}"
_PURSUING = r"(?:working on|looking (?:into|at)|investigating|waiting (?:for|on)|continuing)\b"
_DOING = r"(?:(?:check|read|review|search|test|start|build|try)ing|running(?! on | out ))\b"
_LOOKED = (
    r"(?:ran(?! out| into)|read|opened(?! (?:an? )?(?:pr|pull|issue|ticket)\b)|listed|searched"
    r"|grepped|checked|looked (?:at|into))\b"
)
_TOOL = r"(?=`|(?:the )?tests|npm|pytest|make|git|cargo|grep|ls)"
_CONDITION = r"(?:only|no|with|without|on|in|under) "
_RUN = rf"(?:all |the )?(?!{_CONDITION})(?:[\w-]+ ){{0,2}}(?:tests?|builds?|ci|lint)"
_RAN_WELL = r"pass(?:e[sd]|ing)?|green|running|finished|succeeded|completed?"
_END = r"(?: (?:now|again|locally|successfully|yet|today|so far))*(?=\W*$|[,;:(]| [-–—]| in \d)"


class _Openings(NamedTuple):
    sort: Activity
    spoken: str  # With the speaker's own verb, so that only a second one counts.
    bare: str  # With none, so that these words could be the subject of any verb that follows.

    def later_clauses(self, said: str) -> list[str] | None:
        """None unless the first clause opens in this way and states nothing."""
        for opening, states in ((self.spoken, has_second_verb), (self.bare, has_verb)):
            if found := re.match(opening, said):
                first, *later = clauses(said[found.end() :])
                return None if states(first) else list(filter(None, later))
        return None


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
        r"|(?:let me|i'll|i will|i'm going to)(?: now)?"
        r" (?:check|look|run|read|search|start(?! using)|take a look)\b",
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
        rf"|{_RUN}(?: are| is| all| still){{0,2}} (?:{_RAN_WELL}){_END}"
        r"|(?:picking|picked) up where\b",
        rf"{_DOING}|{_LOOKED}",
    ),
)
_ALL = (*_ANYWHERE, *_IN_A_JOURNAL)
_ASSENT = re.compile(r"(?:(?:ok(?:ay)?|sure|alright|right|great|got it|yes|now)[,!] )+")
# What may follow an opening and, verb or not, add nothing to it.
_ROUTINE = re.compile(
    rf"(?:they|it|everything|all|\d+|{_RUN})(?: are| is| all| still| have){{0,2}}"
    rf" (?:{_RAN_WELL}){_END}|tests are (?:still )?failing{_END}"
    r"|(?:(?:context|memory|memories) (?:loaded|saved)|\d+ (?:messages|turns) exchanged)\W*$"
    r"|(?:i )?hope (?:you|your|all|everything|that helps|this helps)\b"
    r"|(?:that|this)(?: was| is|'s)?(?: very| really)? (?:helpful|helps|great|useful|all)\W*$"
    r"|see (?:what|if|whether|how)\b|asked (?:for (?:an? )?(?:status|update|help)|how|what)\b"
)


def activity_of(said: str, in_journal: bool) -> Activity | None:
    """For a sentence in lower case, without its bullet or speaker."""
    assent = _ASSENT.match(said)
    said = said[assent.end() :] if assent else said
    for opening in _ALL if in_journal else _ANYWHERE:
        later = opening.later_clauses(said)
        if later is not None and all(map(_adds_nothing, later)):
            return opening.sort
    return None


def is_routine(said: str) -> bool:
    return all(map(_adds_nothing, filter(None, clauses(said))))


def _adds_nothing(clause: str) -> bool:
    if _ROUTINE.match(clause):
        return True
    if has_verb(clause):
        return any(one.later_clauses(clause) == [] for one in _ALL)
    return not clause[0].isdigit()  # "Ran the benchmark: 450 ms" is a finding.
