"""A note's frontmatter, read as text values however it was typed."""
