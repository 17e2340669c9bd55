"""What tells a changed file from one that was only touched."""

import hashlib

from memls_engine.index.plan import reading_mode
from memls_engine.workspace.layout import Layout


def digest_of(layout: Layout, path: str, content: bytes) -> bytes:
    return hashlib.sha256(content + reading_mode(layout, path).encode()).digest()[:16]
