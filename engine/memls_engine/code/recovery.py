"""Keeping one syntax error from swallowing the declarations after it.

An unclosed bracket can turn the rest of a file into one error node. Declarations that start at
the left margin show where the damage really ends, so the file is parsed again in pieces.
"""

import re
from itertools import pairwise

from tree_sitter import Node, Parser, Point, Range

_DECLARATION = re.compile(
    rb"^(?:@[^\n]*\n)*+"
    rb"(?:abstract|async|class|const|def|enum|export|from|function|import|interface|type) ",
    re.MULTILINE,
)
_PROSE = ("string", "comment", "template")
_MAX_PIECES = 2000


def parse_in_pieces(parser: Parser, source: bytes, root: Node) -> list[Node]:
    damaged = [root] if root.is_error else [child for child in root.children if child.has_error]
    cuts = [cut for node in damaged for cut in _cuts(source, node)][:_MAX_PIECES]
    if not cuts:
        return [root]
    roots, row = [], 0
    for start, end in pairwise([0, *cuts, len(source)]):
        end_row = row + source.count(b"\n", start, end)
        end_point = Point(end_row, end - source.rfind(b"\n", 0, end) - 1)
        parser.included_ranges = [Range(Point(row, 0), end_point, start, end)]
        roots.append(parser.parse(source).root_node)
        row = end_row
    return roots


def _cuts(source: bytes, node: Node) -> list[int]:
    starts = (found.start() for found in _DECLARATION.finditer(source, *node.byte_range))
    cuts = [start for start in starts if start > 0 and not _in_prose(node, start)]
    return [] if cuts == [node.start_byte] else cuts  # That error stays within one declaration.


def _in_prose(node: Node, offset: int) -> bool:
    token = node.descendant_for_byte_range(offset, offset + 1)
    return token is not None and any(word in token.type for word in _PROSE)
