"""The text of `show` and `expand`."""

from collections.abc import Iterator, Sequence

from memls_cli.escaping import block
from memls_cli.style import Style, count
from memls_cli.text.table import Cell, table
from memls_engine.api.expand import Edge, ExpandRequest, ExpandResult, GraphNode, Unresolved
from memls_engine.api.show import ShowRequest, ShowResult

_PLACES_SHOWN = 3


def show(_: ShowRequest, result: ShowResult, style: Style) -> Iterator[str]:
    length = count(result.end_line - result.line + 1, "line") if result.path else None
    facts = "  ".join(filter(None, [result.kind, result.date, length]))
    title, flags = style.paint(result.title, "bold"), style.paint(" ".join(result.flags), "yellow")
    yield f"{title}  {style.paint(facts, 'dim')}  {flags}".rstrip()
    if result.path:
        yield style.citation(result, result.line)
    if result.replaces:
        yield style.paint(f"This is {result.id}, which replaces {result.replaces}", "yellow")
    if result.superseded_by:
        yield style.paint(f"Superseded by {result.superseded_by}", "yellow")
    if result.frontmatter:
        lines_of_block = ["---", *result.frontmatter.strip("\n").split("\n"), "---"]
        yield from ["", *(style.paint(line, "dim") for line in lines_of_block)]
    for text in (result.signature, result.doc, result.text):
        if text and text.strip():
            yield from ["", *style.quote(text, indent="")]
    if result.edges:
        yield ""
        others = {node.id: node for node in result.nodes}
        rows = [
            [*_direct_edge(e, result.id, style), _warnings(others.get(e.to) or others.get(e.from_))]
            for e in result.edges
        ]
        yield from table(rows, style)
    yield from _notes_on(result.nodes, result.unresolved, result.truncations, style)
    if result.next_offset is not None:
        yield style.paint(f"Next page: {style.flag('offset', result.next_offset)}", "dim")


def _direct_edge(edge: Edge, shown_id: str, style: Style) -> list[Cell]:
    if edge.from_ == shown_id:
        return [(f"--{edge.relation}-->", "dim"), edge.to, _evidence(edge, style)]
    if edge.to == shown_id:
        return [(f"<--{edge.relation}--", "dim"), edge.from_, _evidence(edge, style)]
    # A whole note also has the edges of its sections.
    return ["", f"{edge.from_} --{edge.relation}--> {edge.to}", _evidence(edge, style)]


def expand(_: ExpandRequest, result: ExpandResult, style: Style) -> Iterator[str]:
    if result.mermaid is not None:
        yield block(result.mermaid).rstrip("\n")
        return
    numbers = {node.id: f"[{number}]" for number, node in enumerate(result.nodes, 1)}
    yield from table([_node_row(numbers[node.id], node, style) for node in result.nodes], style)
    yield ""
    rows: list[list[Cell]] = [
        [f"{numbers[edge.from_]} --{edge.relation}--> {numbers[edge.to]}", _evidence(edge, style)]
        for edge in result.edges
    ]
    yield from table(rows, style) if rows else ["No edges."]
    yield from _notes_on(result.nodes, result.unresolved, result.truncations, style)


def _node_row(number: str, node: GraphNode, style: Style) -> list[Cell]:
    place = f"{style.file(node.path)}:{node.line}" if node.path else ""
    origin = f"package {node.package}" if node.package else ""
    if node.project:
        origin = f"project {node.project}" + (f" at {node.revision[:8]}" if node.revision else "")
    name = (node.id, "bold" if node.depth == 0 else None)
    return [number, (node.kind, "dim"), name, (place, "cyan"), (origin, "dim"), _warnings(node)]


def _warnings(node: GraphNode | None) -> Cell:
    flags = node.flags if node else ()
    return " ".join(flag for flag in flags if flag != "lesson"), "yellow"


def _evidence(edge: Edge, style: Style) -> Cell:
    places = [f"{style.file(place.path)}:{place.line}" for place in edge.evidence[:_PLACES_SHOWN]]
    more = edge.count - len(places)
    return " ".join(places) + (f" and {more:,} more" if places and more > 0 else ""), "cyan"


def _notes_on(
    nodes: Sequence[GraphNode],
    unresolved: Sequence[Unresolved],
    truncations: Sequence[str],
    style: Style,
) -> Iterator[str]:
    """What the edges don't say: dead ends, other projects, and what was left out."""
    if unresolved:
        yield from ["", "Unresolved:"]
        rows: list[list[Cell]] = [
            [(end.reason, "dim"), end.name, (f"{style.file(end.path)}:{end.line}", "cyan")]
            for end in unresolved
        ]
        yield from table(rows, style, indent="  ")
    if commands := dict.fromkeys(node.follow_up for node in nodes if node.follow_up):
        yield from ["", "In other projects:", *(f"  {style.paint(line)}" for line in commands)]
    if truncations:
        yield from ["", *(style.paint(f"Truncated: {line}", "yellow") for line in truncations)]
