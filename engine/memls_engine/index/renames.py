"""The notes that may hold a path somewhere else than in a link. No policy is applied."""

from memls_engine.index.slots import file_sql
from memls_engine.index.snapshot import Snapshot


def anchors_and_definitions(snapshot: Snapshot) -> list[tuple[str, str]]:
    """A note's path with each `about:` value, and each section that may have a `[label]: path`.

    Reads every section: a definition that no link uses has no row of its own.
    """
    rows = snapshot.db.execute(
        f"""SELECT path, target FROM anchors CROSS JOIN files ON files.id = {file_sql("slot")}
            UNION ALL SELECT path, text FROM sections
            CROSS JOIN files ON files.id = {file_sql("slot")} WHERE instr(text, ']:')"""
    )
    return rows.fetchall()
