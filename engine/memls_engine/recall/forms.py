"""Whether some words ask a question, describe a task, or only name a subject."""

import re
from typing import Literal

from memls_engine.api.recall import Intent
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
_BRIEFING = re.compile(r"(?:what (?:should|do) (?:i|we) (?:need to )?know)\b", re.IGNORECASE)
# People leave these out of keywords.
_OF_A_SENTENCE = re.compile(r"\b(?:an?|the|this|these|my|our|their|all|every|needs?|should|must) ")
_WORK = """
    add adjust allow audit automate build bump cache change check clean configure convert create
    debug delete deploy deprecate design disable document drop enable expose extend extract fix
    generate handle hook implement improve install integrate introduce investigate make merge
    migrate modify move optimise optimize parse port prevent publish put reduce refactor release
    remove rename replace retry review rewrite send set ship show simplify speed split start stop
    store support switch test tune turn update upgrade use validate wire work wrap write
"""
_WORK_STEMS = frozenset(map(stem, _WORK.split()))
_PREFACE_WORDS = 3  # The verb may follow "feat:", "PROJ-123" or "also".


def form_of(text: str, intent: Intent) -> Form:
    if _BRIEFING.match(text):
        return "task"
    if _QUESTION.match(text):
        return "question"
    words = re.findall(r"\w+", text.lower())
    is_work = [stem(word) in _WORK_STEMS for word in words[:_PREFACE_WORDS]]
    if _INTENTION.match(text) or any(is_work[:1]):
        return "task"
    if text.rstrip().endswith(("?", "？")):
        return "question"
    # A problem that is described and not asked about is a task: to solve it.
    is_task = intent == "bug" or any(is_work) or _OF_A_SENTENCE.search(text.lower())
    return "task" if is_task else "keywords"
