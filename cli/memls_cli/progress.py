"""A progress bar on stderr, which appears only when indexing takes a while."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

    from memls_engine.api.progress import Progress

QUIET_SECONDS = 0.5

_LABELS = {"files": "Indexing files", "graph": "Linking code", "vectors": "Embedding"}


class ProgressBar:
    """A context manager that is also the engine's `on_progress`."""

    def __init__(self) -> None:
        self._show_from = time.monotonic() + QUIET_SECONDS
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, progress: Progress) -> None:
        if self._bar is None:
            early = time.monotonic() < self._show_from
            if early or progress.done >= progress.total or not sys.stderr.isatty():
                return
            self._start()
        assert self._bar
        self._bar.update(
            self._bar.task_ids[0],
            description=_LABELS[progress.stage],
            completed=progress.done,
            total=progress.total,
        )

    def _start(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        self._bar = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._bar.add_task("", total=None)
        self._bar.start()
