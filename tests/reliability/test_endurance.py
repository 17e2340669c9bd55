"""One server under many edits and requests: what it holds levels off, and idle it does nothing."""

import subprocess
import time

import psutil
import pytest

from tests.reliability.world import QUERIES, World
from tests.stdio_client import StdioClient
from tests.support import MEMLS, eventually


@pytest.fixture
def served(project):
    world = World(project, seed=5).fill(60)
    process = subprocess.Popen(
        [MEMLS, "serve"], cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    with StdioClient(process, project.root) as client:
        eventually(lambda: client.command("status")["state"] == "ready")
        yield world, client, psutil.Process(process.pid)


def work(world, client, edits, label):
    """Each edit comes with ten requests."""
    buffer = world.root / "unsaved.ts"
    client.open(buffer, "typescript", "acquire(getUserById); // nigh")
    for _ in range(edits):
        world.random.choice([world.write, world.write, world.save_atomically, world.rename])()
        for query in world.random.sample(QUERIES, 2):
            client.command("search", query=query)
            client.request("workspace/symbol", query=query)
            client.at("hover", buffer, 0, 2)
            client.at("hover", buffer, 0, 10)
            client.at("completion", buffer, 0, 29)
    client.notify("textDocument/didClose", textDocument={"uri": buffer.as_uri()})
    world.project.write({"marker.md": label})
    eventually(lambda: client.command("search", query=f'"{label}"')["hits"])


def holdings(server, home):
    return {
        "MiB": server.memory_info().rss / 2**20,
        "threads": server.num_threads(),
        "descriptors": len(server.open_files()) if psutil.WINDOWS else server.num_fds(),
        "index MiB": sum(file.stat().st_size for file in home.glob("cache/**/*.db*")) / 2**20,
    }


def test_what_the_server_holds_levels_off(served, home, scale):
    world, client, server = served
    readings = []
    for quarter in range(4):
        work(world, client, scale(40, 2500), f"quarter{quarter}")
        readings.append(holdings(server, home))
        print({name: round(value, 1) for name, value in readings[-1].items()})
    slack = {"MiB": 10, "threads": 4, "descriptors": 10, "index MiB": 4.5}  # The log may be full.
    for name, room in slack.items():
        assert readings[-1][name] <= readings[1][name] + room, readings


@pytest.mark.skipif(not psutil.LINUX, reason="counts what only Linux counts")
def test_an_idle_server_neither_runs_nor_writes(served, scale):
    world, client, server = served
    work(world, client, 3, "last")

    def is_still_for(seconds):
        def counters():
            return server.io_counters().write_count, server.cpu_times()[:2]

        before = counters()
        time.sleep(seconds)
        return counters() == before

    eventually(lambda: is_still_for(0.5))
    assert is_still_for(scale(2, 60))


def test_the_server_and_its_child_end_when_the_client_goes(project):
    project.write({f"{number}.md": "some words " * 3000 for number in range(300)})
    with subprocess.Popen(
        [MEMLS, "serve"], cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        client = StdioClient(process, project.root)
        client.begin_command("reindex")
        children = eventually(psutil.Process(process.pid).children)
        process.stdin.close()
        process.wait(60)
    _, alive = psutil.wait_procs(children, timeout=60)
    assert alive == []
