"""Moved to `stores.claude`."""

from memls_engine.workspace.stores.claude import config_folder

__all__ = ["config_folder"]
