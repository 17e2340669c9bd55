"""What runs in the background for as long as a server does."""

from memls_engine.live.index import LiveIndex
from memls_engine.live.listener import Listener

__all__ = ["Listener", "LiveIndex"]
