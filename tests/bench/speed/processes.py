"""Timing a command, and watching the memory of a process with its children."""

import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    cpu: float  # Of the process and its children.
    output: str


def start(program, home, folder, *arguments, **options):
    environment = program.environment(home, folder)
    command = [*program.command, *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, **options)


def run(program, home, folder, *arguments):
    started = time.perf_counter()
    with start(program, home, folder, *arguments) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
    if status != 0:
        raise SystemExit(f"{program.name} {arguments} failed: {output}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, output)


@contextmanager
def peak_memory(pid):
    """Gives a function for the highest sum of resident MiB so far, sampled every 10 ms.

    Sampling takes CPU time, so nothing is timed while it runs.
    """
    peak, done = 0, threading.Event()
    root = psutil.Process(pid)

    def sample():
        nonlocal peak
        while not done.wait(0.01):
            with suppress(psutil.NoSuchProcess):  # A child ended between two questions.
                # Between vfork and exec a child is counted with all of its parent's memory.
                children = [p for p in root.children(True) if p.cmdline() != p.parent().cmdline()]
                peak = max(peak, sum(p.memory_info().rss for p in [root, *children]))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield lambda: peak / 2**20
    finally:
        done.set()
        thread.join()
