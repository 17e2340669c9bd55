"""The failures that a user is told about. Each message is one line and names the cause."""


class MemlsError(Exception):
    """An operation failed."""


class UsageError(MemlsError):
    """The call was wrong: an unknown key, or a value out of range."""


class NotFoundError(MemlsError):
    """No such note or symbol, or none that the caller may see."""


class NearMissError(NotFoundError):
    """The message names what the caller may have meant."""


class UnreadableError(MemlsError):
    """A file can't be indexed. The message is the reason that `status` shows."""


class BusyError(MemlsError):
    """Another process is writing the index."""


class CancelledError(MemlsError):
    """The caller no longer wants the answer."""


class DamagedIndexError(MemlsError):
    """The index could not be read. It has been set aside, so the next sync builds a new one."""
