"""The pipes to the client, and the framing of messages on them."""

import os
import sys
from typing import BinaryIO


def take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to descriptors of its own.

    From here on a stray `print`, a C library or a child process writes to stderr and reads
    nothing, so none of them can damage a message.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def read_message(stream: BinaryIO) -> bytes | None:
    """The body of the next message, or None when the client has gone."""
    length = None
    while line := stream.readline():
        name, _, value = line.partition(b":")
        # After a message with a wrong length, what is left of it stands before the next header.
        if name.lower().endswith(b"content-length") and value.strip().isdigit():
            length = int(value)
        elif length is not None and not line.strip():
            body = stream.read(length)
            return body if len(body) == length else None
    return None
