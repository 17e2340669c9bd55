"""Reading which notes are about which code, and whether that code has changed."""

import json
from collections.abc import Iterable

from memls_engine.index.slots import SLOTS_PER_FILE
from memls_engine.index.snapshot import Snapshot


def stale_flags(snapshot: Snapshot, notes: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """`anchor-changed` and `anchor-missing` by root slot, for the notes that have either."""
    rows = snapshot.db.execute(
        f"""SELECT DISTINCT asked.value, iif(state = 'changed', 'anchor-changed', 'anchor-missing')
            FROM json_each(:notes) AS asked JOIN anchor_states
                ON anchor_states.slot BETWEEN asked.value AND asked.value + {SLOTS_PER_FILE - 1}
            WHERE state IN ('changed', 'moved', 'missing') ORDER BY 2""",
        {"notes": json.dumps([*notes])},
    )
    flags: dict[int, tuple[str, ...]] = {}
    for note, flag in rows:
        flags[note] = (*flags.get(note, ()), flag)
    return flags
