from typing import NamedTuple

import pytest

from memls_cli.main import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def memls(project, monkeypatch, capsys):
    """The command, run in this process from the project's folder."""
    monkeypatch.chdir(project.root)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("MEMLS_DEBUG", raising=False)

    def call(*arguments):
        status = run(arguments)
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def shop(project):
    return project.write(
        """
        === .memls.toml
        === .memories/deadlock.md
        ---
        title: Pool deadlock
        kind: lesson
        created: 2025-03-04
        about: src/pool.ts::Pool.acquire
        ---
        Holding a connection while waiting for another starves the pool.
        === docs/db.md
        # Database

        ## Backups

        Snapshots are taken nightly. See [the lesson](../.memories/deadlock.md).
        === src/pool.ts
        export class Pool {
          /** Take a connection. */
          acquire() {}
        }
        === src/checkout.ts
        import { Pool } from "./pool";

        export function checkout(pool: Pool, done: () => void) {
          pool.acquire();
          done();
        }
        """
    )
