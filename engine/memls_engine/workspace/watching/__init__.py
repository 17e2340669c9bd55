"""Noticing changes on disk."""

from memls_engine.workspace.watching.watcher import Watcher

__all__ = ["Watcher"]
