"""Measurements that go through a language server's standard input and output."""

import itertools
import subprocess
import time
from contextlib import contextmanager

from tests.bench.speed import processes
from tests.stdio_client import StdioClient

ALIASES = {
    "nightowl": "query planner",
    "支付网关": "payment gateway",
    "tidewatch": "borrow checker",
}


def connect(program, home, folder):
    arguments = ["serve"] if program.name == "memls" else []
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return processes.start(program, home, folder, *arguments, **options)


def wait_for_symbol(client, title, file):
    while not any(
        symbol["location"]["uri"].endswith(file.name)
        for symbol in client.request("workspace/symbol", query=title) or []
    ):
        time.sleep(0.02)


def wait_until_ready(client):
    while client.command("status")["state"] != "ready":
        time.sleep(0.2)


def first_answer(program, home, folder, title, file):
    """Seconds from starting the server to a symbol answer that holds the note."""
    started = time.perf_counter()
    with StdioClient(connect(program, home, folder), folder) as client:
        wait_for_symbol(client, title, file)
        return time.perf_counter() - started


def session_memory(program, home, folder, title, file, queries):
    """Peak MiB through a cold start and a round of requests."""
    process = connect(program, home, folder)
    with StdioClient(process, folder) as client, processes.peak_memory(process.pid) as peak:
        wait_for_symbol(client, title, file)
        if program.name == "memls":
            wait_until_ready(client)
            for request in Requests(client, folder, queries).by_name.values():
                timed(request, range(len(queries)))
        return peak()


class Requests:
    """The four kinds of warm request. Each takes the number of a query."""

    def __init__(self, client, folder, queries):
        words = [max(query.split(), key=len) for query in queries]
        prefixes = itertools.cycle(alias[:3] for alias in ALIASES)
        lines = [f"{word} {prefix}" for word, prefix in zip(words, prefixes, strict=False)]
        buffer = folder / "unsaved.md"
        client.open(buffer, "markdown", "\n".join(lines))
        self.by_name = {
            "search": lambda n: client.command("search", query=queries[n]),
            "symbols": lambda n: client.request("workspace/symbol", query=queries[n]),
            "hover": lambda n: client.at("hover", buffer, n, 1),
            "completion": lambda n: client.at("completion", buffer, n, len(lines[n])),
        }


def timed(request, numbers):
    seconds = []
    for number in numbers:
        started = time.perf_counter()
        request(number)
        seconds.append(time.perf_counter() - started)
    return seconds


def during_reindex(client, requests, count):
    """Seconds of each request, taken in turn while the index is rebuilt again and again."""
    seconds = {name: [] for name in requests.by_name}
    rebuild = client.begin_command("reindex")
    for number in range(count):
        for name, request in requests.by_name.items():
            if rebuild.done():
                rebuild.result()
                rebuild = client.begin_command("reindex")
            seconds[name] += timed(request, [number])
    rebuild.result()
    return seconds


def save_to_searchable(client, file, count=40):
    """Seconds from a write, of which the server is not told, to a search that finds it."""
    original, seconds = file.read_bytes(), []
    try:
        for number in range(count):
            marker = f"zq{number}marker"
            started = time.perf_counter()
            file.write_bytes(original + f"\n{marker}\n".encode())
            while not client.command("search", query=f'"{marker}"')["hits"]:
                time.sleep(0.005)
            seconds.append(time.perf_counter() - started)
            time.sleep(0.1)
    finally:
        file.write_bytes(original)
    return seconds


@contextmanager
def warm_server(program, home, folder):
    """A server that has finished indexing, with aliases to complete."""
    (home / "memls").mkdir(exist_ok=True)
    for number, (alias, target) in enumerate(ALIASES.items()):
        text = f"---\nalias: {alias}\ntarget: {target}\n---\n"
        (home / "memls" / f"alias{number}.md").write_text(text, encoding="utf-8")
    with StdioClient(connect(program, home, folder), folder) as client:
        wait_until_ready(client)
        yield client
