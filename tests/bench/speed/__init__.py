"""Speed and memory of the installed product, beside its peers and SQLite's own limit."""
