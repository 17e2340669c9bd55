"""Eight processes search, index and remember at once."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor

from memls_engine import Workspace
from tests.support import ask

SECTIONS = 5


def rewrite_ledger(root, edition):
    text = "".join(f"# Part {part}\n\nledger edition{edition}\n\n" for part in range(SECTIONS))
    draft = root / "ledger.draft"
    draft.write_text(text)
    os.replace(draft, root / "ledger.md")


def search(workspace, root, name, turn):
    workspace.catch_up()
    hits = ask(workspace, "search", query="ledger", path="ledger.md", weak=True)["hits"]
    assert len(hits) == SECTIONS and len({hit["snippet"] for hit in hits}) == 1, hits


def edit(workspace, root, name, turn):
    rewrite_ledger(root, turn)
    ask(workspace, "index")


def rebuild(workspace, root, name, turn):
    ask(workspace, "index", fresh=True)
    time.sleep(0.2)


def remember(workspace, root, name, turn):
    marker = f"marker{name}x{turn}"
    written = ask(workspace, "remember", text=f"Keep {marker}.", title="The same title")
    hits = ask(workspace, "search", query=f'"{marker}"')["hits"]
    assert [hit["path"] for hit in hits] == [written["path"]]
    return marker


def keep_doing(action, root, name, seconds):
    workspace, deadline, results = Workspace(root), time.monotonic() + seconds, []
    while not results or time.monotonic() < deadline:
        results.append(action(workspace, root, name, len(results)))
    return results


def test_nothing_is_locked_lost_doubled_or_half_seen(project, scale):
    rewrite_ledger(project.root, 0)
    project.workspace().close()
    actions = [search, search, search, edit, rebuild, remember, remember, remember]
    with ProcessPoolExecutor(8, multiprocessing.get_context("spawn")) as pool:
        jobs = [
            pool.submit(keep_doing, action, project.root, name, scale(3, 60))
            for name, action in enumerate(actions)
        ]
        results = [result for job in jobs for result in job.result()]

    markers = sorted(filter(None, results))
    notes = (project.root / ".memories").glob("*.md")
    assert sorted(note.read_text().split()[-1].rstrip(".") for note in notes) == markers
    assert ask(project.workspace(), "status")["files"] == len(markers) + 1
    print(f"\n{len(results)} operations, {len(markers)} notes written")
