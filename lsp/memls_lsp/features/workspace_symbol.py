"""`workspace/symbol`: ranked notes and code symbols from every folder."""

from dataclasses import replace

from lsprotocol import types

from memls_engine.api.search import MAX_QUERY_CHARS, Hit, SearchRequest
from memls_engine.editor.excerpts import one_line
from memls_engine.search.merging import search_many
from memls_lsp.documents import line_location
from memls_lsp.server import Cancelled, MemlsServer

MOST_SYMBOLS = 30

_KINDS = {
    "class": types.SymbolKind.Class,
    "constant": types.SymbolKind.Constant,
    "enum": types.SymbolKind.Enum,
    "field": types.SymbolKind.Field,
    "file": types.SymbolKind.File,
    "function": types.SymbolKind.Function,
    "interface": types.SymbolKind.Interface,
    "macro": types.SymbolKind.Function,
    "method": types.SymbolKind.Method,
    "module": types.SymbolKind.Module,
    "struct": types.SymbolKind.Struct,
    "trait": types.SymbolKind.Interface,
    "type": types.SymbolKind.Class,
}


def register(server: MemlsServer) -> None:
    @server.feature(types.WORKSPACE_SYMBOL)
    async def on_symbol(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        typed = params.query.strip()[:MAX_QUERY_CHARS]
        engines = server.folders.engines
        if not (server.settings.workspace_symbols and typed and engines):
            return []
        request = SearchRequest(
            _as_words(typed) if server.client.filters_symbols else typed,
            type=None if server.settings.code_symbols else "note",
            limit=MOST_SYMBOLS,
            prefix=not params.query[-1].isspace(),
        )

        def work(cancelled: Cancelled) -> list[types.SymbolInformation]:
            for engine in engines:
                engine.wait_if_empty(cancelled)
            searches = [engine.workspace.cancellable(cancelled).search for engine in engines]
            project = server.folders.project_of(server.current_file)
            hits = search_many(searches, replace(request, project=project)).hits
            if not server.client.filters_symbols:
                return [_symbol(hit, "") for hit in hits]
            return [_symbol(hit, f"{typed} · {rank:02} ") for rank, hit in enumerate(hits, 1)]

        return await server.in_thread(work)


def _as_words(typed: str) -> str:
    """VS Code's picker sends only the first word, so people join words with `,`, `-` or `_`.

    The analyser splits at the last two by itself, and still knows `max_retries` as one name.
    """
    return typed.replace(",", " ")


def _symbol(hit: Hit, prefix: str) -> types.SymbolInformation:
    """VS Code drops names that don't match the query and sorts the rest; a prefix defeats both."""
    kind = _KINDS.get(hit.kind, types.SymbolKind.Variable)
    return types.SymbolInformation(
        name=prefix + (one_line(hit.title) or hit.path),
        kind=types.SymbolKind.String if hit.type == "note" else kind,
        location=line_location(hit.uri, hit.line),
        container_name=" · ".join([hit.path, *hit.flags]),
    )
