"""After any sequence of edits, the incremental index answers as a fresh build does."""

import time

import pytest

from memls_engine import Workspace
from memls_engine.errors import NotFoundError
from memls_engine.live import LiveIndex
from tests.reliability.world import World, answers, fresh_answers
from tests.support import Recorder


@pytest.mark.parametrize("with_git", [False, True], ids=["plain", "git"])
def test_catching_up_equals_a_fresh_build(project, scale, with_git):
    world = World(project, seed=int(with_git)).fill(25)
    if with_git:
        world.commit()
    workspace = project.workspace()
    for _ in range(scale(8, 50)):
        for _ in range(6):
            world.step(with_git)
            workspace.reload()
            assert workspace.catch_up()
        expected = fresh_answers(project.root)
        assert answers(workspace) == expected, world.log[-12:]
        world.fill(4)


@pytest.mark.parametrize("with_git", [False, True], ids=["plain", "git"])
def test_the_watcher_alone_leads_to_a_fresh_builds_answers(project, scale, with_git):
    world = World(project, seed=10 + with_git).fill(25)
    if with_git:
        world.commit()
    workspace, listener = Workspace(project.root), Recorder()
    live = LiveIndex(workspace, listener)
    live.start()
    try:
        assert live.wait_idle(60)
        for _ in range(scale(6, 50)):
            for _ in range(6):
                world.step(with_git)
                time.sleep(world.random.choice([0, 0, 0.01, 0.05]))
            world.fill(3)
            expected = fresh_answers(project.root)
            assert settled_answers(live, workspace, expected) == expected, world.log[-12:]
    finally:
        live.stop()
        workspace.close()
    assert listener.errors == []


def settled_answers(live, workspace, expected):
    """Events may still be on their way, so a difference counts only if it lasts."""
    deadline = time.monotonic() + 20
    while True:
        assert live.wait_idle(60)
        with workspace.snapshot() as before:
            pass
        try:
            found = answers(workspace)
        except NotFoundError:  # A hit went between two questions, which only a sync may cause.
            with workspace.snapshot() as after:
                assert after.generation != before.generation
            continue
        if found == expected or time.monotonic() > deadline:
            return found
        time.sleep(0.2)
