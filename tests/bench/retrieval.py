"""Ranking quality on the public retrieval sets, beside their `tuned` FTS5 baseline.

python -m tests.bench.retrieval [--semantic [--model NAME]] [--set NAME]
    [--split dev] [--data FOLDER]
"""

import argparse
import json
import runpy
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from tests.bench import retrieval_sets as sets
from tests.bench.speed import processes, programs, serving
from tests.stdio_client import StdioClient

REPOSITORY = Path(__file__).resolve().parents[2]
# Outside the checkout, whose own repository and ignore rules would otherwise apply.
WORKSPACES = Path(tempfile.gettempdir()) / "memls-bench" / "retrieval"
HOME = REPOSITORY / "build" / "retrieval"
HITS = 30
TIERS = ("strong", "medium", "weak")

# What the nDCG@10 should exceed the baseline's by: without meaning search, and with it.
MARGINS = {
    "locomo": (0.02, 0.04),
    "dupbugs": (0.02, 0.09),
    "cosqa": (0.02, 0.20),
    "cmrc2018": (-0.005, None),
}


def main():
    options = parse_arguments()
    memls = programs.install_memls(options.semantic)
    choose_model(options.model)
    data = options.data / "retrieval"
    baseline = runpy.run_path(str(data / "baselines.py"))["Tuned"]
    print("| set | baseline | memls | gain | target |", " | ".join(TIERS), "|")
    print("|---" * (5 + len(TIERS)) + "|")
    for name in options.set or sets.SETS:
        answers = list(ask_all(memls, data / name, options.split, baseline))
        print(table_row(name, answers, MARGINS[name][options.semantic]), flush=True)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared" / "data")
    parser.add_argument("--set", action="append", choices=sets.SETS)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--semantic", action="store_true", help="with meaning search")
    parser.add_argument("--model", help="a hub name or a folder, in place of the default")
    return parser.parse_args()


def choose_model(model):
    settings = HOME / "memls" / "config.toml"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"model = {json.dumps(model)}\n" if model else "")


def ask_all(memls, folder, split, baseline):
    """For each question: its relevant documents, the baseline's ranking, and our hits."""
    questions = sets.questions(folder, split)
    for group, documents in sets.documents_by_group(folder).items():
        root = WORKSPACES / folder.name / group
        sets.write_workspace(root, documents, as_code=folder.name == "cosqa")
        plain = baseline(documents)
        processes.run(memls, HOME, root, "index")  # It waits for the vectors too.
        with StdioClient(serving.connect(memls, HOME, root), root) as client:
            serving.wait_until_ready(client)
            for question in questions:
                if question.group == group:
                    result = client.command("search", query=question.query, limit=HITS)
                    assert not result["notices"], result["notices"]
                    theirs = [document for document, _ in plain.search(question.query)]
                    yield question.relevant, theirs, result["hits"]


def table_row(name, answers, margin):
    baseline = mean(sets.ndcg(theirs, relevant) for relevant, theirs, _ in answers)
    ours = mean(sets.ndcg(documents_of(hits), relevant) for relevant, _, hits in answers)
    verdict = "met" if margin is not None and ours - baseline >= margin else "missed"
    target = "none" if margin is None else f"{margin:+.3f}, {verdict}"
    cells = [name, f"{baseline:.3f}", f"{ours:.3f}", f"{ours - baseline:+.3f}", target]
    return f"| {' | '.join([*cells, *tier_rates(answers)])} |"


def tier_rates(answers):
    """How often the top hit is right, by its tier."""
    outcomes = defaultdict(list)
    for relevant, _, hits in answers:
        if hits:
            outcomes[hits[0]["tier"]].append(documents_of(hits)[0] in relevant)
    return [f"{mean(o):.0%} of {len(o)}" if (o := outcomes[tier]) else "none" for tier in TIERS]


def documents_of(hits):
    return sets.document_ids(hit["path"] for hit in hits)


if __name__ == "__main__":
    main()
