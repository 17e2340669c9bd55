"""How notes and code point at each other: show, expand and check."""
