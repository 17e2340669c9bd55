"""The note parser: its speed, its slugs against GitHub's, and its growth on hostile text."""

import argparse
import json
import random
import tarfile
import time
from collections import deque
from pathlib import Path

from memls_engine.notes.link_places import place_links
from memls_engine.notes.markdown import PARSER
from memls_engine.notes.parsing import parse_note
from memls_engine.notes.slugs import Slugger
from memls_engine.text.decoding import decode
from tests.engine.notes.fragments import BODY, FRONTMATTER, PATHS

FRONTMATTER_FRAMES = [
    "---\nk: v\n@@\n---\n",
    "---\nabout: @@\n---\n",
    "+++\nk=1\n@@\n+++\n",
    "---\n@@",
]
BODY_FRAMES = ["@@", "# @@}", "[x](@@)", "<div>\n@@", "## Status\n@@"]
SMALL, LARGE = 4_000, 40_000


def cpu_seconds(work, runs):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(data):
    notes = []
    for archive in sorted((data / "notes").glob("*.tar.xz")):
        with tarfile.open(archive) as tar:
            members = (m for m in tar if m.isfile() and m.name.endswith(".md"))
            notes += [(m.name, decode(tar.extractfile(m).read()).text) for m in members]

    def bare():
        for _, text in notes:
            deque(PARSER.events_with_range(text, merge_text=True), 0)

    def whole():
        for path, text in notes:
            parse_note(path, text)

    print(
        f"{len(notes):,} notes: {cpu_seconds(whole, 5):.2f} CPU-s,"
        f" of which pyromark alone takes {cpu_seconds(bare, 5):.2f} (best of 5)"
    )


def slugs(data):
    cases = json.loads((data / "slugs.json").read_text(encoding="utf-8"))
    slugger = Slugger()
    wrong = [case["name"] for case in cases if slugger.next(case["input"]) != case["expected"]]
    print(f"slugs: {len(cases) - len(wrong)} of {len(cases)} as GitHub's", *wrong)


def growth(seed, count):
    """Repeat one piece of syntax. At ten times the length, linear work takes ten times as long."""
    rng = random.Random(seed)
    results = []
    for fragments, frames in ((FRONTMATTER, FRONTMATTER_FRAMES), (BODY, BODY_FRAMES)):
        mixed = ["".join(rng.choices(fragments, k=rng.randint(2, 4))) for _ in range(count)]
        for piece in fragments + mixed:
            path, frame = rng.choice(PATHS), rng.choice(frames)
            small, large = (repeated_cost(path, frame, piece, size) for size in (SMALL, LARGE))
            results.append((large / max(small, 0.001), large, frame.replace("@@", f"({piece})*")))
    ratio, _, text = max(results)
    slowest = max(seconds for _, seconds, _ in results)
    print(f"growth over {len(results)} inputs: at most {ratio:.0f}x for 10x the text, in {text!r}")
    print(f"slowest at {LARGE:,} characters: {slowest:.2f} CPU-s")


def repeated_cost(path, frame, piece, size):
    text = frame.replace("@@", piece * (size // len(piece)))
    return cpu_seconds(lambda: place_links(text, parse_note(path, text)), 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mixes", type=int, default=200, help="random pieces of each syntax")
    options = parser.parse_args()
    speed(options.data)
    slugs(options.data)
    growth(options.seed, options.mixes)


if __name__ == "__main__":
    main()
