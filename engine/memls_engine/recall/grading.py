"""Stage 5: how well a section answers the question, from 1 to 5."""

from typing import NamedTuple

from memls_engine.index.snapshot import Snapshot
from memls_engine.recall.evidence import Evidence, Wording, analysed
from memls_engine.recall.gathering import Candidate
from memls_engine.recall.intent import PROFILES
from memls_engine.recall.noise import Cleaned
from memls_engine.recall.question import Question

RELEVANT = 4
MAX_MEMORIES = 5

_GRADE_FROM = {5: 0.75, 4: 0.4, 3: 0.25, 2: 0.1}
_FAVOURED_KIND = 0.05
_IN_PERIOD = 0.2
_DAYS_TO_WRITE_UP = 7  # A note about a day is often written a little later.
_BEHIND_THE_BEST = 0.6


class Graded(NamedTuple):
    candidate: Candidate
    cleaned: Cleaned
    evidence: Evidence
    relevance: int
    merit: float  # Orders those of one grade.
    reasons: tuple[str, ...]


def grade_all(
    snapshot: Snapshot,
    cleaned: list[tuple[Candidate, Cleaned]],
    question: Question,
    wordings: list[Wording],
) -> list[Graded]:
    graded = []
    for candidate, rest in cleaned:
        snapshot.check_cancelled()
        terms = analysed(candidate.text, rest.pieces)
        evidence = max((one.weigh(candidate, rest.pieces, terms) for one in wordings), key=support)
        graded.append(_grade(candidate, rest, evidence, question))
    return graded


def _grade(
    candidate: Candidate, cleaned: Cleaned, evidence: Evidence, question: Question
) -> Graded:
    fit = support(evidence)
    reasons = [f"has {', '.join(evidence.words) or 'no term'} ({evidence.coverage:.0%})"]
    if candidate.node.kind in PROFILES[question.intent].kinds:
        fit += _FAVOURED_KIND
    if question.period and question.period.holds(candidate.node.date, _DAYS_TO_WRITE_UP):
        fit += _IN_PERIOD
    relevance = next((grade for grade, least in _GRADE_FROM.items() if fit >= least), 1)
    return Graded(candidate, cleaned, evidence, relevance, fit + candidate.score, tuple(reasons))


def listed(candidate: Candidate, cleaned: Cleaned) -> Graded:
    """With no subject to match, being of the right days or kind is all that can be asked."""
    evidence = Evidence(0, 0, 0, 0, (), ())
    return Graded(candidate, cleaned, evidence, RELEVANT, 1, ("of the days or kind asked for",))


def support(evidence: Evidence) -> float:
    if evidence.found < min(2, evidence.terms):
        return evidence.coverage * 0.6
    return evidence.coverage


def best(graded: list[Graded]) -> list[Graded]:
    relevant = sorted((g for g in graded if g.relevance >= RELEVANT), key=lambda g: -g.merit)
    return [g for g in relevant if g.merit >= _BEHIND_THE_BEST * relevant[0].merit][:MAX_MEMORIES]
