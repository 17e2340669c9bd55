"""The sections that say which conversation they were written from."""

from collections.abc import Iterator

from memls_engine.index.snapshot import Snapshot


def visible_texts_naming(snapshot: Snapshot, file_name: str) -> Iterator[str]:
    """The Markdown of each section that the viewer may see and that holds `file_name`."""
    rows = snapshot.db.execute(
        f"""SELECT text FROM sections
            WHERE instr(text, :name) AND {snapshot.viewer.sees_node("sections.slot")}""",
        snapshot.viewer.parameters | {"name": file_name},
    )
    return (text for (text,) in rows.fetchall())
