"""Answers about a place in an open buffer, in the engine's own units."""
