"""Whether `recall` cites the right memory, and stays silent when there is none.

    python -m tests.bench.recall [--stages] [--semantic]

Exits with 1 if a target is missed.
"""

import argparse
import os
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from memls_engine import Workspace
from memls_engine.api.indexing import IndexRequest
from memls_engine.api.recall import RecallRequest
from memls_engine.recall import answer, evidence, gathering, grading, noise, pipeline
from memls_engine.recall.intent import Classified
from memls_engine.recall.passages import pieces
from memls_engine.recall.question import Question
from tests.bench import recall_questions, retrieval_sets
from tests.bench.speed import corpora
from tests.support import isolated_environment

REPOSITORY = Path(__file__).parents[2]
BUILD = REPOSITORY / "build" / "recall"

RIGHT_TARGET, SILENT_TARGET, CHARS_TARGET = 0.85, 0.95, 6_000
LOCOMO, DATED, OFF_TOPIC = "locomo", "locomo, dated", "other sets, on a locomo group"


class Case(NamedTuple):
    workspace: Workspace
    question: str
    answers: tuple  # The starts of the right files' names. With none, silence is right.


class Score(NamedTuple):
    right: float
    first: float
    memories: float
    characters: float
    milliseconds: float


def top_three(graded):
    return sorted(graded, key=lambda one: (-one.candidate.score, one.candidate.node.id))[:3]


def without_stages():
    """For each stage, the replacement that makes it do nothing."""
    general = Classified("general", ())
    return {
        "intent and dates": patch.multiple(
            pipeline, classify=lambda *_: general, find_period=lambda *_: None
        ),
        "second and third query": patch.object(Question, "queries", lambda q: (q.statement,) * 3),
        "dropping copies": patch.object(gathering, "distinct", lambda found: (found, {})),
        "noise filter": patch.object(
            noise, "clean", lambda text, *_: noise.Cleaned(pieces(text), noise.Counter())
        ),
        "grading by passage": patch.object(evidence, "FAR", 1),
        "grading (search's top 3)": patch.object(grading, "best", top_three),
        "expansion": patch.object(answer, "EXPANDED", 0),
    }


def opened(root):
    workspace = Workspace(root)
    workspace.index(IndexRequest())
    return workspace


def with_dates(name, documents):
    """The same documents, with their day in frontmatter."""
    root = BUILD / f"{name}-dated"
    retrieval_sets.write_workspace(root, documents, as_code=False)
    for document in documents:
        file = root / f"{document['id']}.md"
        file.write_bytes(f"---\ndate: {document['date']}\n---\n".encode() + file.read_bytes())
    return opened(root)


def public_suites(data, split, every):
    """Each off-topic question is put to one group in turn, and to all groups as one store."""
    folder = data / "retrieval"
    groups = retrieval_sets.documents_by_group(folder / "locomo")
    dated = {name: with_dates(name, documents) for name, documents in groups.items()}
    groups["all"] = [document for documents in groups.values() for document in documents]
    stores = {}
    for name, documents in groups.items():
        retrieval_sets.write_workspace(BUILD / name, documents, as_code=False)
        stores[name] = opened(BUILD / name)
    whole, parts = stores.pop("all"), list(stores.values())
    asked = retrieval_sets.questions(folder / "locomo", split)
    others = [
        question.query
        for name in retrieval_sets.SETS[1:]
        for question in retrieval_sets.questions(folder / name, split)[::every]
    ]
    return {
        LOCOMO: [Case(stores[q.group], q.query, tuple(q.relevant)) for q in asked],
        DATED: [Case(dated[q.group], q.query, tuple(q.relevant)) for q in asked],
        OFF_TOPIC: [Case(parts[n % len(parts)], query, ()) for n, query in enumerate(others)],
        "other sets, on all of locomo": [Case(whole, query, ()) for query in others],
    }


def developer_suites(data, with_til):
    example = BUILD / "example"
    shutil.rmtree(example, ignore_errors=True)
    shutil.copytree(REPOSITORY / "docs" / "example", example)
    sources = {"docs/example": (example, recall_questions.EXAMPLE)}
    if with_til:
        sources["til"] = (corpora.til(data), recall_questions.TIL)
    suites = {}
    for name, (root, rows) in sources.items():
        workspace = opened(root)
        suites[f"{name}, answerable"] = [Case(workspace, q, (file,)) for q, file in rows if file]
        suites[f"{name}, unanswerable"] = [Case(workspace, q, ()) for q, file in rows if not file]
    return suites


def score(cases):
    rows = []
    for workspace, question, answers in cases:
        started = time.process_time()
        result = workspace.recall(RecallRequest(question))
        spent = time.process_time() - started
        marks = [Path(memory.path).name.startswith(answers) for memory in result.memories]
        right, first = (any(marks), any(marks[:1])) if answers else (not marks, not marks)
        rows.append((right, first, len(marks), len(result.summary), spent * 1000))
    return Score(*map(statistics.fmean, zip(*rows, strict=True)))


def report(name, cases):
    got = score(cases)
    print(
        f"{name:<34}{len(cases):>6}{got.right:>8.1%}{got.first:>8.1%}{got.memories:>10.2f}"
        f"{got.characters:>8,.0f}{got.milliseconds:>8.0f}",
        flush=True,
    )
    return got


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared" / "data")
    parser.add_argument("--split", default="dev", help="the name of the question files")
    parser.add_argument("--every", type=int, default=1, help="ask every Nth off-topic question")
    parser.add_argument("--semantic", action="store_true", help="use the semantic extra")
    parser.add_argument("--stages", action="store_true", help="also run without each stage")
    options = parser.parse_args()

    for name, value in isolated_environment(BUILD / "home").items():
        os.environ.pop(name, None) if value is None else os.environ.update({name: value})
    os.environ["MEMLS_SEMANTIC"] = "1" if options.semantic else "0"
    suites = public_suites(options.data, options.split, options.every)
    # Embedding the til notes would take longer than all the rest.
    suites |= developer_suites(options.data, with_til=not options.semantic)

    print(f"{'':<34}{'asked':>6}{'right':>8}{'first':>8}{'memories':>10}{'chars':>8}{'CPU ms':>8}")
    scores = {name: report(name, cases) for name, cases in suites.items()}
    for stage, replacement in without_stages().items() if options.stages else ():
        print(f"without {stage}")
        with replacement:
            for name in (DATED, OFF_TOPIC):
                report(f"  {name}", suites[name])

    met = (
        scores[LOCOMO].right >= RIGHT_TARGET
        and scores[LOCOMO].characters < CHARS_TARGET
        and scores[OFF_TOPIC].right >= SILENT_TARGET
    )
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
