"""What is known of the editor beyond the protocol's capabilities."""

from typing import NamedTuple

from lsprotocol import types

# Editors that are known to show workspace symbols as the server ranks them.
_KEEP_SYMBOL_ORDER = ("neovim", "vim", "emacs", "eglot", "helix", "kak", "sublime", "zed", "kate")


class Client(NamedTuple):
    commands: frozenset[str] = frozenset()  # The client-side commands that it has.
    filters_symbols: bool = True  # Its picker drops and sorts workspace symbols by their names.


def client_of(params: types.InitializeParams) -> Client:
    """An unknown editor counts as one of VS Code's forks: that costs a prefix, and loses no hit."""
    given = params.initialization_options
    options = given if isinstance(given, dict) else {}
    commands, picker = options.get("clientCommands"), options.get("symbolPicker")
    name = params.client_info.name.lower() if params.client_info else ""
    return Client(
        frozenset(map(str, commands if isinstance(commands, list) else [])),
        picker == "vscode" if picker else not any(known in name for known in _KEEP_SYMBOL_ORDER),
    )
