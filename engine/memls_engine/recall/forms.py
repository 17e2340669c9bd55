"""Whether some words ask a question, describe a task, or only name a subject."""

import re
from typing import Literal

from memls_engine.text.terms import stem

Form = Literal["question", "task", "keywords"]

_QUESTION = re.compile(
    r"(?:(?:please|(?:can|could|would) you|so|and|but|ok|hey),? ){0,3}"
    r"(?:(?:(?:in|on|at|for|from|to|with|since) )?(?:what|which|who|whom|whose|where|when)s?"
    r"|why|hows?|does|did|is|are|was|were|has|have|should|(?:do|can|could|will|would)(?! you\b)"
    r"|(?:tell|remind) me|do you|explain|describe|any(?:one know| ideas?)|i wonder)(?:n't)?\b",
    re.IGNORECASE,
)
_INTENTION = re.compile(
    r"(?:(?:before|when|while|now|next|today),? )?(?:i|we)\b"
    r"|(?:let|please|help|(?:can|could|will|would) you|(?:about|going|need|want|time) to)\b"
    r"|(?:task|todo|goal):",
    re.IGNORECASE,
)
# Only a verb comes straight before an article: "Rotate the token".
_ORDER = re.compile(r"[\w-]+ (?:up |out |off )?(?:a|an|the|this|these|my|our|all|every)\b", re.I)
_WORK = """
    add adjust allow audit automate build bump cache change check clean configure convert create
    debug delete deploy deprecate design disable document drop enable expose extend extract fix
    generate handle hook implement improve install integrate introduce investigate make merge
    migrate modify move optimise optimize parse port prevent publish put reduce refactor release
    remove rename replace retry review rewrite send set ship show simplify speed split start stop
    store support switch test tune turn update upgrade use validate wire work wrap write
"""
_WORK_STEMS = frozenset(map(stem, _WORK.split()))


def form_of(text: str) -> Form:
    if _QUESTION.match(text):
        return "question"
    first = text.partition(" ")[0].lower()
    if _INTENTION.match(text) or _ORDER.match(text) or stem(first) in _WORK_STEMS:
        return "task"
    return "question" if text.rstrip().endswith(("?", "？")) else "keywords"
