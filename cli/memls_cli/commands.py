"""Every command with its arguments. The parser, the help and the MCP tools all read this table."""

from typing import Literal, NamedTuple

from memls_engine.api.wire import json_key

KINDS = ("decision", "preference", "lesson", "fact", "how-to", "event", "note")


class Argument(NamedTuple):
    """A positional argument. `words` are joined with spaces, so that quotes are optional."""

    name: str
    help: str
    takes: Literal["one", "words", "list"] = "one"


class Option(NamedTuple):
    """A flag: a switch when it has no `metavar`. The engine checks values and knows defaults."""

    flag: str
    metavar: str | None
    help: str
    takes: Literal["text", "number", "list"] = "text"

    @property
    def key(self) -> str:
        return json_key(self.flag.removeprefix("--").replace("-", "_"))


class Command(NamedTuple):
    summary: str
    example: str
    arguments: tuple[Argument, ...] = ()
    options: tuple[Option, ...] = ()


_QUERY = Argument(
    "query", 'words to find; "a phrase", prefix*, AND, OR, NOT and parentheses work', "words"
)
_ID = Argument("id", "a note, section or symbol: docs/db.md#pool, src/pool.ts::Pool.acquire")
_PATH = Option("--path", "GLOB", "only files that match, from the workspace root")
_PERSONAL = Option("--personal", None, "write to the personal store, not the workspace")
_POLICY = (
    Option("--audience", "public|team|personal", "hide notes meant for a narrower audience"),
    Option("--boundary", "NAME", "hide notes that name another boundary"),
)
_SEARCH_OPTIONS = (
    Option("--type", "note|code", "only notes, or only code"),
    Option("--kind", "KIND", f"only this kind: {', '.join(KINDS)}, or function, class, ..."),
    Option("--tag", "TAG", "only notes with this tag"),
    _PATH,
    Option("--tests", "include|exclude|only", "what to do with test files (default include)"),
    Option("--since", "DATE", "only notes from then on: 2025-03-01, 2025-03, 2025 or 30d"),
    Option("--until", "DATE", "only notes up to and including then"),
    Option("--project", "NAME", "prefer the notes of this project"),
    Option("--limit", "N", "hits on a page, 1 to 100 (default 10)", "number"),
    Option("--cursor", "CURSOR", "the next page, as named by the page before"),
    Option("--prefix", None, "the last word may be unfinished"),
    Option("--weak", None, "keep the weak matches that are usually cut"),
    Option("--hidden", None, "include manual, secret, expired, archived and superseded notes"),
    *_POLICY,
)

COMMANDS = {
    "search": Command(
        "find notes and code symbols, best first",
        "connection pool --kind lesson",
        (_QUERY,),
        _SEARCH_OPTIONS,
    ),
    "recall": Command(
        "answer a question with the few memories that bear on it, quoted and cited",
        "why did we pick Postgres",
        (Argument("question", "a question, or the task at hand, in plain words", "words"),),
        (
            Option("--query", "TEXT", "another wording, or a guess at the answer", "list"),
            _PATH,
            Option("--max-chars", "N", "size of the answer, 100 to 50000 (default 6000)", "number"),
            Option("--explain", None, "show what each stage did"),
        ),
    ),
    "remember": Command(
        "write a new memory as a Markdown file",
        '"Never await while holding the pool" --kind lesson --about Pool.acquire',
        (Argument("text", "the memory, in Markdown", "words"),),
        (
            Option("--title", "TITLE", "a title (default: from the first line)"),
            Option("--kind", "KIND", f"one of {', '.join(KINDS)}"),
            Option("--tag", "TAG", "a tag", "list"),
            Option("--about", "SYMBOL", "a symbol or file that the memory is about", "list"),
            Option("--supersedes", "ID", "the memory that this one replaces"),
            _PERSONAL,
            Option("--force", None, "write even if the text seems to hold a credential"),
        ),
    ),
    "show": Command(
        "read a note, a section or a symbol, with its direct edges",
        "docs/db.md#connection-pool",
        (_ID,),
        (
            Option("--max-chars", "N", "text on a page, 6000 to 50000 (default 12000)", "number"),
            Option("--limit", "N", "edges on a page, 1 to 200 (default 50)", "number"),
            Option("--offset", "N", "the next page, as named by the page before", "number"),
        ),
    ),
    "expand": Command(
        "walk the graph: callers, imports, links, and the memories about code",
        "src/pool.ts::Pool.acquire --direction in --relation calls",
        (_ID,),
        (
            Option("--direction", "in|out|both", "which edges to follow (default both)"),
            Option("--relation", "RELATION", "only this relation: calls, links-to, ...", "list"),
            Option("--depth", "N", "steps to take, 1 to 3 (default 1)", "number"),
            Option("--max-nodes", "N", "the most nodes, up to 200", "number"),
            Option("--max-edges", "N", "the most edges, up to 500", "number"),
            Option("--format", "mermaid", "draw the graph"),
        ),
    ),
    "explain": Command(
        "show why a search ranks as it does, or why a note is missing from it",
        "connection pool --id docs/db.md",
        (_QUERY,),
        (Option("--id", "ID", "trace this note, even if it matched nothing"), *_SEARCH_OPTIONS),
    ),
    "alias": Command(
        "teach search a nickname",
        'Nightowl "the nightly export job"',
        (Argument("name", "the nickname"), Argument("target", "what it stands for", "words")),
        (_PERSONAL,),
    ),
    "confirm": Command(
        "record that memories still hold for the code as it is now",
        ".memories/pool-deadlock.md",
        (Argument("id", "a note that is about code", "list"),),
    ),
    "check": Command(
        "list broken links, bad frontmatter and stale memories; exit 1 if there are any",
        "--code anchor-changed --code anchor-missing",
        (),
        (_PATH, Option("--code", "CODE", "only this problem: broken-link, ...", "list")),
    ),
    "transcript": Command(
        "print the conversation that a memory came from (Claude Code or Codex JSONL)",
        "session.jsonl --turn 4f2a --context 3",
        (Argument("file", "the transcript that a memory names"),),
        (
            Option("--turn", "ID", "a turn's ID or its start (default: the last turn)"),
            Option("--context", "N", "turns on each side, 0 to 50 (default 3)", "number"),
            Option("--max-chars", "N", "text of each turn, 200 to 50000 (default 4000)", "number"),
        ),
    ),
    "status": Command(
        "show what is indexed: counts, stores, projects and skipped files",
        "--cached",
        (),
        (Option("--cached", None, "show the index as it stands, without catching up"),),
    ),
    "index": Command(
        "bring the index up to date (other commands do so by themselves)",
        "--fresh",
        (),
        (Option("--fresh", None, "rebuild from nothing"),),
    ),
    "hook": Command(
        "manage the Git hook that indexes after each commit",
        "preview",
        (Argument("operation", "preview, install, status or remove"),),
        (Option("--project", "PATH", "a nested repository, not the workspace's own"),),
    ),
    "serve": Command(
        "run the language server on stdio",
        "--stdio",
        (),
        (
            Option("--stdio", None, "accepted for editors that pass it; stdio is always used"),
            Option("--clientProcessId", "PID", "accepted for editors that pass it"),
        ),
    ),
    "mcp": Command(
        "run the MCP server for agents on stdio",
        "--read-only --audience team",
        (),
        (Option("--read-only", None, "leave out the remember tool"), *_POLICY),
    ),
    "skill": Command(
        "print the skill file that teaches an agent to use memls",
        "> .claude/skills/memls/SKILL.md",
    ),
}

SERVERS = ("serve", "mcp")
