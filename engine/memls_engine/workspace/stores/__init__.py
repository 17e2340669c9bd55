"""Folders of notes beside the workspace."""

from memls_engine.workspace.stores.lookup import (
    FORMATS,
    KNOWN_STORES,
    PERSONAL,
    Store,
    all_stores,
    find_stores,
    is_known_store,
    tool_settings_files,
)

__all__ = [
    "FORMATS",
    "KNOWN_STORES",
    "PERSONAL",
    "Store",
    "all_stores",
    "find_stores",
    "is_known_store",
    "tool_settings_files",
]
