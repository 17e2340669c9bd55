"""How a long operation says where it is."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Progress(NamedTuple):
    stage: Literal["files", "graph", "vectors"]
    done: int
    total: int


OnProgress = Callable[[Progress], None]
