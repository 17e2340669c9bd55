"""The IDs of nodes that stand for a dependency, or for a name in one."""

from typing import NamedTuple

EXTERNAL_PREFIX = "external:"


class External(NamedTuple):
    package: str
    name: str  # Empty for the package itself.

    @property
    def id(self) -> str:
        return EXTERNAL_PREFIX + (f"{self.package}::{self.name}" if self.name else self.package)


def external_of(node_id: str) -> External | None:
    if not node_id.startswith(EXTERNAL_PREFIX):
        return None
    package, _, name = node_id.removeprefix(EXTERNAL_PREFIX).partition("::")
    return External(package, name)
