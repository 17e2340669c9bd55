"""The request and result of `expand`, and the nodes and edges that it shares with `show`."""

from dataclasses import dataclass
from typing import Literal

from memls_engine.api.common import Node, require_range

Direction = Literal["in", "out", "both"]
Relation = Literal[
    "contains",
    "imports",
    "exports",
    "calls",
    "extends",
    "implements",
    "references",
    "links-to",
    "about",
    "mentions",
    "supersedes",
]

MAX_NODES = 200
MAX_EDGES = 500
MAX_EVIDENCE = 20
MAX_UNRESOLVED = 200


@dataclass(frozen=True, slots=True)
class ExpandRequest:
    id: str
    direction: Direction = "both"
    relation: tuple[Relation, ...] = ()  # None given means all.
    depth: int = 1
    max_nodes: int = MAX_NODES
    max_edges: int = MAX_EDGES
    format: Literal["text", "mermaid"] = "text"

    def __post_init__(self) -> None:
        require_range("depth", self.depth, 1, 3)
        require_range("maxNodes", self.max_nodes, 1, MAX_NODES)
        require_range("maxEdges", self.max_edges, 1, MAX_EDGES)


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class Edge:
    from_: str
    to: str
    relation: str
    count: int  # Of all places; `evidence` holds the first `MAX_EVIDENCE`.
    evidence: tuple[Place, ...]


@dataclass(frozen=True, slots=True)
class GraphNode(Node):
    """A node of the graph. One of kind `external` is in a dependency: no path, URI or lines."""

    depth: int = 0  # Steps from the node that was asked for.
    package: str | None = None  # Of an external node.
    project: str | None = None  # This and the rest: only for a node of another project.
    file: str | None = None  # Its path within that project.
    revision: str | None = None
    follow_up: str | None = None  # The command that expands it, quoted for a shell.
    flags: tuple[str, ...] = ()  # Of a note, as in `show`.


@dataclass(frozen=True, slots=True)
class Unresolved:
    """A call, link or anchor that leads to no node."""

    from_: str
    relation: str
    name: str  # As written.
    reason: str  # Such as `callback-invocation`, `missing-file` or `anchor-missing`.
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class ExpandResult:
    nodes: tuple[GraphNode, ...]  # The one that was asked for comes first.
    edges: tuple[Edge, ...]
    unresolved: tuple[Unresolved, ...]
    truncated: bool
    truncations: tuple[str, ...]  # One line for each limit that left something out.
    mermaid: str | None  # With the format `mermaid`.
    stale: bool
