"""Finding code and notes from what a person typed. Only `near_ids` applies policy."""

import json
from collections.abc import Sequence

from memls_engine.errors import MemlsError
from memls_engine.index.anchor_declarations import definitions_of, without_declarations
from memls_engine.index.anchor_evidence import Evidence
from memls_engine.index.anchor_records import Record, path_hash
from memls_engine.index.anchor_states import Claim, Verdict, judge
from memls_engine.index.anchor_targets import (
    Target,
    find_targets,
    last_name,
    path_candidates,
    select_targets,
    spellings_of,
    split_target,
    target_by_id,
    targets_named,
)
from memls_engine.index.nodes import NodeRow, nodes_of_file, select_nodes, visible_slots
from memls_engine.index.slots import (
    SLOTS_PER_FILE,
    file_sql,
    root_of,
    root_sql,
)
from memls_engine.index.snapshot import Snapshot
from memls_engine.index.supersession import resolve_reference
from memls_engine.text.everyday import is_everyday

_NEAR_IDS = 3
_MAX_COMPARED = 5_000


def verdicts_on(snapshot: Snapshot, claims: Sequence[Claim]) -> list[Verdict]:
    """For anchors that may not be saved yet."""
    return judge(Evidence(snapshot.db, snapshot.layout), claims)


def fingerprints_now(
    snapshot: Snapshot, anchors: Sequence[tuple[str, Target]]
) -> dict[tuple[str, Target], str]:
    """What to record for each `about:` value with its target, where that is code."""
    evidence = Evidence(snapshot.db, snapshot.layout)
    found = {}
    for written, target in (anchor for anchor in anchors if anchor[1].is_code):
        in_file = evidence.by_fingerprint(target.path, bool(target.name))
        if (fingerprint := evidence.fingerprint(target)) is None:
            raise MemlsError(f"{target.path} has changed since it was indexed: try again")
        home = path_hash(target.path) if target.name and written != target.id else ""
        found[written, target] = str(Record(fingerprint, len(in_file[fingerprint]) > 1, home))
    return found


def targets_of(snapshot: Snapshot, note_path: str, written: str) -> list[Target]:
    return find_targets(snapshot.db, note_path, written)


def exact_target(snapshot: Snapshot, node_id: str) -> Target | None:
    return target_by_id(snapshot.db, node_id)


def same_symbol(snapshot: Snapshot, node_id: str, name: str) -> set[str]:
    """The IDs of a symbol's definition and of its declarations. `name` is unqualified."""
    pairs = {
        declared.id: defined.id
        for declared, defined in definitions_of(targets_named(snapshot.db, name)).items()
    }
    own = pairs.get(node_id, node_id)
    return {own, *(declared for declared, defined in pairs.items() if defined == own)}


def members_named(snapshot: Snapshot, owner: str, name: str) -> list[Target]:
    """Of every type with the unqualified name `owner`."""
    named = targets_named(snapshot.db, name)
    return without_declarations([target for target in named if last_name(target.owner) == owner])


def mentioned_by(snapshot: Snapshot, sections: Sequence[NodeRow]) -> list[tuple[int, str, Target]]:
    """Section slot, name and code, for each name in sections of one note that means one thing."""
    first, asked = root_of(sections[0].slot), {section.slot for section in sections}
    rows = snapshot.db.execute(
        "SELECT node, name FROM mentions WHERE slot >= ? AND slot < ? ORDER BY slot",
        (first, first + SLOTS_PER_FILE),
    )
    mentions = [(node, name) for node, name in rows.fetchall() if node in asked]
    path = sections[0].path
    meanings = {name: _only_code(snapshot, path, name) for name in {name for _, name in mentions}}
    return [
        (node, name, target)
        for node, name in mentions
        if (target := meanings[name]) and not _is_chance(snapshot, node, name, target)
    ]


def mentions_of(snapshot: Snapshot, slots: Sequence[int]) -> list[tuple[int, str, Target]]:
    """As `mentioned_by`, for the sections that name any of these code nodes."""
    asked = "nodes.slot IN (SELECT value FROM json_each(?))"
    targets = select_targets(snapshot.db, asked, json.dumps(slots))
    spellings = {spelling for target in targets for spelling in spellings_of(target)}
    rows = snapshot.db.execute(
        f"""SELECT mentions.node, mentions.name, files.path
            FROM mentions JOIN files ON files.id = {file_sql("mentions.slot")}
            WHERE mentions.name IN (SELECT value FROM json_each(?))
                OR (mentions.name > './' AND mentions.name < '.0')
                OR (mentions.name > '../' AND mentions.name < '..0')""",
        (json.dumps(sorted(spellings)),),
    )
    wanted, found = set(slots), []
    meanings: dict[tuple[str, str], Target | None] = {}
    for node, name, path in rows.fetchall():
        if name not in spellings and name.lstrip("./") not in spellings:
            continue
        # Only a path depends on where the note is.
        key = (path.rpartition("/")[0] if "." in name else "", name)
        if key not in meanings:
            meanings[key] = _only_code(snapshot, path, name)
        target = meanings[key]
        if target and target.slot in wanted and not _is_chance(snapshot, node, name, target):
            found.append((node, name, target))
    return found


def supersessions(snapshot: Snapshot, root: int) -> list[tuple[int, int, int]]:
    """The newer node, the older one and the note that says so, around one note."""

    def every_claim() -> list[tuple[int, int, int]]:
        rows = snapshot.db.execute(
            f"""SELECT {root_sql("claim.slot")}, files.path, claim.field, claim.value
                FROM note_values AS claim JOIN files ON files.id = {file_sql("claim.slot")}
                WHERE claim.field IN ('supersedes', 'superseded_by') ORDER BY files.path"""
        )
        claims = []
        for note, path, field, value in rows.fetchall():
            other = resolve_reference(snapshot.db, path, value)
            if other is not None and root_of(other) != note:
                claims.append((note, other, note) if field == "supersedes" else (other, note, note))
        return claims

    return [
        claim
        for claim in snapshot.memo("supersessions", every_claim)
        if root in (root_of(claim[0]), root_of(claim[1]))
    ]


def near_ids(snapshot: Snapshot, written: str, only_type: str | None = None) -> list[str]:
    """What a mistyped ID may have meant, among the nodes that the viewer may see."""
    from difflib import get_close_matches

    def allowed(rows: Sequence[NodeRow]) -> list[str]:
        seen = visible_slots(snapshot, (row.slot for row in rows))
        return [row.id for row in rows if row.slot in seen and only_type in (None, row.type)]

    written = written[:500]
    path, name = split_target(written.partition("#")[0])
    in_file = [row for found in path_candidates("", path) for row in nodes_of_file(snapshot, found)]
    # By what follows the path, which would make all the IDs of a file look alike.
    ids = {_after_path(found): found for found in allowed(in_file)[:_MAX_COMPARED]}
    near = [ids[match] for match in get_close_matches(_after_path(written), ids, _NEAR_IDS)]
    if only_type != "note":
        named = targets_named(snapshot.db, last_name(name or written))
        if not named and not ids:
            named = targets_named(snapshot.db, path.rpartition("/")[2])
        named.sort(key=lambda target: target.path != path)
        near = [target.id for target in named] + near
    if not near and not ids:
        files = {
            found.rpartition("/")[2].lower(): found for found in allowed(_files(snapshot, path))
        }
        file_name = path.rpartition("/")[2].lower()
        near = [files[match] for match in get_close_matches(file_name, files, _NEAR_IDS, 0.7)]
    return [*dict.fromkeys(near)][:_NEAR_IDS]


def _after_path(node_id: str) -> str:
    return (node_id.partition("::")[2] or node_id.partition("#")[2]).lower()


def _files(snapshot: Snapshot, path: str) -> list[NodeRow]:
    """The roots of the files whose names start or end as that of `path` does."""
    name = path.rpartition("/")[2].lower()
    return select_nodes(
        snapshot,
        f"""nodes.slot IN (SELECT id * {SLOTS_PER_FILE} FROM files
            WHERE instr('/' || lower(path), '/' || :start) OR instr(lower(path), :end)
            ORDER BY path LIMIT {_MAX_COMPARED})""",
        start=name[:2],
        end=name[-7:],
    )


def _only_code(snapshot: Snapshot, note_path: str, name: str) -> Target | None:
    found = find_targets(snapshot.db, note_path, name)
    return found[0] if len(found) == 1 and found[0].is_code else None


def _is_chance(snapshot: Snapshot, section: int, name: str, target: Target) -> bool:
    """A plain word is often a key, a branch or a command: `count`, `main`, `test`.

    So it never means a field, and an everyday one means a function only when written as a call.
    """
    if not (name.isalpha() and name.islower()):
        return False
    if target.kind in ("field", "variable"):
        return True
    if not is_everyday(name):
        return False
    sql = "SELECT instr(heading || text, ?) FROM sections WHERE slot = ?"
    return not snapshot.db.execute(sql, (f"`{name}(", section)).fetchone()[0]
