"""Markdown notes: pure functions from text to structure, and minimal edits back."""
