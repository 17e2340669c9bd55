"""The request and result of `transcript`."""

from dataclasses import dataclass
from typing import Literal

from memls_engine.api.common import require_range

Role = Literal["user", "assistant"]


@dataclass(frozen=True, slots=True)
class TranscriptRequest:
    file: str  # Absolute, or from the workspace root.
    turn: str | None = None  # An ID or its start. Without one, the last turn.
    context: int = 3
    max_chars: int = 4_000  # For each turn.

    def __post_init__(self) -> None:
        require_range("context", self.context, 0, 50)
        require_range("maxChars", self.max_chars, 200, 50_000)


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    role: Role
    text: str
    line: int  # In the JSONL file.
    truncated: bool = False


@dataclass(frozen=True, slots=True)
class TranscriptResult:
    turns: tuple[Turn, ...]
    target: str  # The whole ID of the turn that was asked for.
    broken_lines: int  # Passed over on the way there.
