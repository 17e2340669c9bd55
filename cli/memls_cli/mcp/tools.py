"""The tools that an agent is offered."""

from importlib import import_module

from mcp.types import Tool, ToolAnnotations

from memls_cli.commands import COMMANDS
from memls_cli.mcp.schemas import request_schema, result_schema
from memls_engine.api import catalog

# A model chooses by these, so they say when to use a tool, which a person's help need not.
_DESCRIPTIONS = {
    "recall": "Answer a question from the project's memory: the few notes that bear on it, quoted "
    "with file, line, date and staleness flags. Call it before a task or a design choice. Add "
    "your own wordings, or a guess at the answer, as `query`.",
    "search": "List notes and code symbols that match keywords, best first, with snippets and "
    "confidence. For a question, prefer `recall`.",
    "show": "Read a note or section in full, or a symbol's signature and doc comment, with its "
    "direct edges. Takes an ID from another tool. Never returns a function's body.",
    "expand": "Walk the graph from an ID: callers, imports, subclasses, links, and the memories "
    "about a symbol. Edges are proven; dynamic calls are listed as unresolved.",
    "explain": "Show why a search ranks as it does, or with `id` why a note is missing from it.",
    "status": "Show what is indexed: counts, stores, projects and skipped files.",
    "transcript": "Read the conversation that a memory was written from. Takes the file and turn "
    "that `recall` gave for it; no other file can be read.",
    "remember": "Save a decision, lesson or preference as a new Markdown note, searchable at once. "
    "One fact a note. Anchor it to code with `about`; retire an old note with `supersedes`.",
}
_WRITER = "remember"
_NEVER_FOR_AGENTS = ("hidden",)


def tools(read_only: bool) -> dict[str, Tool]:
    return {name: _tool(name) for name in _DESCRIPTIONS if not (read_only and name == _WRITER)}


def _tool(name: str) -> Tool:
    command, request_type = COMMANDS[name], catalog.request_type(name)
    described = {argument.name: argument.help for argument in command.arguments}
    described |= {o.key: o.help for o in command.options if o.key not in _NEVER_FOR_AGENTS}
    result_name = "Written" if name == _WRITER else f"{name.capitalize()}Result"
    return Tool(
        name=name,
        description=_DESCRIPTIONS[name],
        input_schema=request_schema(request_type, described),
        output_schema=result_schema(getattr(import_module(request_type.__module__), result_name)),
        annotations=ToolAnnotations(
            read_only_hint=name != _WRITER,
            destructive_hint=False,
            idempotent_hint=name != _WRITER,
            open_world_hint=False,
        ),
    )
