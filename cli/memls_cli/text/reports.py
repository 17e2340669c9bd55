"""The short answers: of `index`, `check`, and the commands that write notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memls_cli.style import Style, count

if TYPE_CHECKING:
    from memls_engine.api.capture import (
        AliasRequest,
        ConfirmRequest,
        ConfirmResult,
        RememberRequest,
        Written,
    )
    from memls_engine.api.check import CheckRequest, CheckResult
    from memls_engine.api.indexing import IndexRequest, IndexResult, Skipped

MAX_LISTED = 20


def index(_: IndexRequest, result: IndexResult, style: Style) -> Iterator[str]:
    changes = {"added": result.added, "changed": result.changed, "removed": result.removed}
    done = ", ".join(f"{number:,} {what}" for what, number in changes.items() if number)
    yield f"{count(result.files, 'file')} indexed: {done or 'nothing changed'}."
    yield from skipped_files(result.skipped, style)


def skipped_files(skipped: Sequence[Skipped], style: Style) -> Iterator[str]:
    if skipped:
        yield style.paint(f"{count(len(skipped), 'file')} skipped:", "yellow")
    for file in skipped[:MAX_LISTED]:
        yield f"  {style.place(file.path)}: {style.paint(file.reason)}"
    yield from left_out(len(skipped), style)


def left_out(total: int, style: Style, indent: str = "  ") -> Iterator[str]:
    if total > MAX_LISTED:
        advice = "" if style.agent else " (--json lists them)"
        yield indent + style.paint(f"and {total - MAX_LISTED:,} more{advice}", "dim")


def check(_: CheckRequest, result: CheckResult, style: Style) -> Iterator[str]:
    for problem in result.problems:
        place, code = style.place(problem.path, problem.line), style.paint(problem.code, "yellow")
        yield f"{place}: {code}: {style.paint(problem.message)}"
    notes = {problem.path for problem in result.problems}
    if notes:
        yield f"{count(len(result.problems), 'problem')} in {count(len(notes), 'note')}."
    else:
        yield "No problems."


def remember(_: RememberRequest, result: Written, style: Style) -> Iterator[str]:
    about = f", about {style.paint(', '.join(result.about))}" if result.about else ""
    yield f"Remembered in {style.place(result.path)}{about}"


def alias(request: AliasRequest, result: Written, style: Style) -> Iterator[str]:
    name, target = style.paint(request.name, "bold"), style.paint(request.target, "bold")
    yield f"{name} now stands for {target}, in {style.place(result.path)}"


def confirm(_: ConfirmRequest, result: ConfirmResult, style: Style) -> Iterator[str]:
    for confirmed in result.confirmed:
        yield f"Confirmed {style.paint(confirmed)}"
    if not result.confirmed:
        yield "Nothing to confirm."
