"""The text of `recall` and `transcript`."""

from collections.abc import Iterator

from memls_cli.style import Style, count
from memls_engine.api.recall import Memory, RecallRequest, RecallResult
from memls_engine.api.transcript import TranscriptRequest, TranscriptResult


def recall(_: RecallRequest, result: RecallResult, style: Style) -> Iterator[str]:
    for number, stage in enumerate(result.stages, 1):
        yield f"{style.paint(f'{number}. {stage.name}:', 'bold')} {style.paint(stage.outcome)}"
        yield from (f"   {style.paint(detail, 'dim')}" for detail in stage.details)
    if result.stages:
        yield ""
    if not result.memories:
        yield result.summary
    for number, memory in enumerate(result.memories):
        if number:
            yield ""
        yield from _memory(memory, style)


def _memory(memory: Memory, style: Style) -> Iterator[str]:
    kind = memory.kind if memory.kind != "note" else None
    facts = "  ".join(filter(None, [kind, memory.date, f"relevance {memory.relevance}/5"]))
    facts += "  excerpt" if memory.is_excerpt else ""
    flags = " ".join(flag for flag in memory.flags if flag != memory.kind)
    title = style.paint(memory.title, "bold")
    yield f"{title}  {style.paint(facts, 'dim')}  {style.paint(flags, 'yellow')}".rstrip()
    yield "   " + style.citation(memory, memory.quote_line, memory.replaces)
    yield from style.quote(memory.text, indent="   > ")
    if memory.transcript:
        yield "   " + style.paint(f"Conversation: {memory.transcript.command}", "dim")


def transcript(_: TranscriptRequest, result: TranscriptResult, style: Style) -> Iterator[str]:
    for number, turn in enumerate(result.turns):
        if number:
            yield ""
        mark = style.paint("  <-- this turn", "yellow") if turn.id == result.target else ""
        yield f"{style.paint(turn.role, 'bold')}  {style.paint(turn.id, 'dim')}{mark}"
        yield from style.quote(turn.text)
        if turn.truncated:
            yield "   " + style.paint(f"Truncated: raise {style.flag('max-chars', 'N')}", "yellow")
    if result.broken_lines:
        yield ""
        yield style.paint(f"Passed over {count(result.broken_lines, 'broken line')}.", "dim")
