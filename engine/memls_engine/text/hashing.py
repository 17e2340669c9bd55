"""BLAKE2, without `hashlib`: importing that loads OpenSSL, a tenth of an indexer's memory."""

try:
    from _blake2 import blake2b  # What `hashlib` hands out in CPython.
except ImportError:
    from hashlib import blake2b

__all__ = ["blake2b"]
