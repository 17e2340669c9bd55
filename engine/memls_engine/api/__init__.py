"""Requests and results: the frozen dataclasses that every front end translates."""
