"""`expand`: the graph around a node, nearest first, within limits that it names."""

from collections import deque

from memls_engine.api.expand import (
    MAX_EVIDENCE,
    MAX_UNRESOLVED,
    Edge,
    ExpandRequest,
    ExpandResult,
    Unresolved,
)
from memls_engine.graph.edges import RELATIONS, Graph
from memls_engine.graph.labels import graph_node
from memls_engine.graph.lookup import open_node
from memls_engine.graph.mermaid import mermaid
from memls_engine.index.snapshot import Snapshot


def expand(snapshot: Snapshot, request: ExpandRequest, *, reveal_hidden: bool) -> ExpandResult:
    start = open_node(snapshot, request.id, reveal_hidden=reveal_hidden).node
    graph = Graph(snapshot, start, reveal_hidden=reveal_hidden)
    walk = _Walk(graph, start.id if start else request.id, request)
    walk.run()
    nodes, edges = tuple(walk.nodes.values()), tuple(walk.edges.values())
    unresolved = tuple(walk.unresolved)
    truncations = (*walk.truncations(), *list_truncations(edges, unresolved))
    return ExpandResult(
        nodes=nodes,
        edges=edges,
        unresolved=unresolved[:MAX_UNRESOLVED],
        truncated=bool(truncations),
        truncations=truncations,
        mermaid=mermaid(nodes, edges, truncations) if request.format == "mermaid" else None,
        stale=snapshot.stale,
    )


def list_truncations(edges: tuple[Edge, ...], unresolved: tuple[Unresolved, ...]) -> list[str]:
    labels = []
    if cut := sum(edge.count > len(edge.evidence) == MAX_EVIDENCE for edge in edges):
        labels.append(f"evidence: only the first {MAX_EVIDENCE} places for {cut} of the edges")
    if len(unresolved) > MAX_UNRESOLVED:
        labels.append(f"unresolved: the first {MAX_UNRESOLVED} of {len(unresolved):,}")
    return labels


class _Walk:
    """Breadth first, so that a limit cuts off what is furthest away."""

    def __init__(self, graph: Graph, start: str, request: ExpandRequest) -> None:
        self.nodes = {start: graph_node(graph, start, start, 0)}
        self.edges: dict[tuple[str, str, str], Edge] = {}
        self.unresolved: dict[Unresolved, None] = {}
        self._graph, self._start, self._request = graph, start, request
        self._queue = deque([start])
        self._nodes_left_out: set[str] = set()
        self._edges_left_out: set[tuple[str, str, str]] = set()

    def run(self) -> None:
        direction, relations = self._request.direction, self._request.relation or RELATIONS
        while self._queue and not self._edges_left_out:
            self._graph.snapshot.check_cancelled()
            node_id = self._queue.popleft()
            for edge in self._graph.edges(node_id, direction, relations):
                self._add(edge, self.nodes[node_id].depth + 1)
            if direction != "in":
                self.unresolved |= dict.fromkeys(self._graph.unresolved(node_id, relations))

    def truncations(self) -> list[str]:
        request, labels = self._request, []
        if more := len(self._nodes_left_out):
            labels.append(f"nodes: stopped at {request.max_nodes}, with {more:,} or more left out")
        if more := len(self._edges_left_out):
            labels.append(f"edges: stopped at {request.max_edges}, with {more:,} or more left out")
        return labels

    def _add(self, edge: Edge, depth: int) -> None:
        key = (edge.from_, edge.to, edge.relation)
        if key in self.edges:
            return
        new = [end for end in dict.fromkeys((edge.from_, edge.to)) if end not in self.nodes]
        if len(self.nodes) + len(new) > self._request.max_nodes:
            self._nodes_left_out.update(new)
        elif len(self.edges) == self._request.max_edges:
            self._edges_left_out.add(key)
        else:
            self.edges[key] = edge
            for node_id in new:
                node = self.nodes[node_id] = graph_node(self._graph, node_id, self._start, depth)
                is_border = node.kind == "external" or node.project is not None
                if depth < self._request.depth and not is_border:
                    self._queue.append(node_id)
