"""Source code: symbols from tree-sitter, and what their references resolve to."""
