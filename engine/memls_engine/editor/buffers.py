"""An editor's buffer: its lines, and a path for one that is in no workspace."""

from functools import lru_cache

from memls_engine.workspace.file_types import file_type
from memls_engine.workspace.languages import LANGUAGES

_OUTSIDE = "@outside the workspace"
_EXTENSIONS = {language.name: language.extensions[0] for language in LANGUAGES} | {
    "javascriptreact": ".jsx",
    "typescriptreact": ".tsx",
    "markdown": ".md",
    "mdx": ".mdx",
    "plaintext": ".txt",
    "text": ".txt",
    "gitcommit": ".txt",
    "git-commit": ".txt",
}
_PLAIN_TEXT = (".txt", ".rst", ".adoc", ".org")


def outside_path(file_name: str, language_id: str) -> str:
    """A path that tells the buffer's language, and that no indexed file has."""
    if language_id in _EXTENSIONS and file_type(file_name) is None:
        file_name = f"untitled{_EXTENSIONS[language_id]}"
    return f"{_OUTSIDE}/{file_name or 'untitled'}"


def is_prose(path: str) -> bool:
    return file_type(path) == "note" or path.lower().endswith(_PLAIN_TEXT)


def is_prose_language(language_id: str) -> bool:
    return is_prose(_EXTENSIONS.get(language_id, ""))


def line_at(text: str, line: int) -> str:
    """A line of a text whose line ends are `\\n`; empty past the end."""
    lines = _lines(text)
    return lines[line - 1] if 0 < line <= len(lines) else ""


def offset_of(text: str, line: int, column: int) -> int:
    return sum(map(len, _lines(text)[: line - 1])) + line - 1 + column


@lru_cache(maxsize=2)
def _lines(text: str) -> list[str]:
    return text.split("\n")
