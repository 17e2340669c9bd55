"""Whatever happens to the cache, the next answer is right or one clear message."""

import json
import os
import random
import shutil
import stat
import subprocess
import sys
import time

import pytest

from tests.support import Project, ask, found

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


@pytest.fixture
def filled(project):
    project.write({f"n{number}.md": f"# Note {number}\n\nfiller{number}" for number in range(300)})
    return project.write({"walrus.md": "walrus"})


def overwrite(file, offset, length):
    with open(file, "r+b") as opened:
        opened.seek(offset)
        opened.write(random.Random(offset).randbytes(length))


HARMS = {
    "emptied": lambda file: os.truncate(file, 0),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "garbage": lambda file: overwrite(file, 0, file.stat().st_size),
    "garbage-after-the-header": lambda file: overwrite(file, 4096, file.stat().st_size - 4096),
    "deleted": lambda file: file.unlink(),
    "pointer-garbled": lambda file: next(file.parent.glob("*.current")).write_bytes(b"\xff/.."),
    "folder-deleted": lambda file: shutil.rmtree(file.parent.parent),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_index_is_rebuilt(filled, harm):
    first = filled.workspace()
    first.close()
    HARMS[harm](first.database.folder.current())
    assert found(filled.workspace(), "walrus") == ["walrus.md"]


@pytest.mark.parametrize("harm", HARMS)
def test_damage_while_in_use_is_survived(filled, harm):
    workspace = filled.workspace()
    assert found(workspace, "walrus") == ["walrus.md"]
    HARMS[harm](workspace.database.folder.current())
    assert found(workspace, "filler7") == ["n7.md#note-7"]
    filled.write({"badger.md": "badger"})
    workspace.catch_up()
    assert found(workspace, "badger") == ["badger.md"]


def test_garbage_in_any_one_page_is_survived(filled, scale):
    first = filled.workspace()
    first.close()
    pages = first.database.folder.current().stat().st_size // 4096
    for page in random.Random(1).sample(range(pages), scale(8, pages)):
        overwrite(first.database.folder.current(), page * 4096, 4096)
        workspace = filled.workspace()
        assert found(workspace, "walrus") == ["walrus.md"], page
        ask(workspace, "index", fresh=True)
        workspace.close()


def test_another_versions_index_is_left_alone_until_long_unused(filled):
    workspace = filled.workspace()
    other = workspace.database.folder.path / "0ldv3rs1.current"
    other.write_text("abc")
    ask(workspace, "index", fresh=True)
    assert other.exists()
    month_ago = time.time() - 30 * 86_400
    os.utime(other, (month_ago, month_ago))
    ask(workspace, "index")
    assert not other.exists()


def test_the_index_of_a_workspace_that_is_gone_is_pruned(filled, tmp_path):
    gone = Project(tmp_path / "gone").write({"a.md": "walrus"})
    folder = gone.workspace().database.folder.path
    gone.close()
    ask(filled.workspace(), "index")
    assert folder.exists()
    shutil.rmtree(gone.root)
    ask(filled.workspace(), "index")
    assert not folder.exists()


@posix_only
def test_only_the_owner_can_read_the_index(filled):
    workspace = filled.workspace()
    assert found(workspace, "walrus")
    folder = workspace.database.folder.path
    for file in (folder, *folder.glob("*.db*")):
        assert stat.S_IMODE(file.stat().st_mode) & 0o077 == 0, file


def test_a_cache_that_cannot_be_written_still_answers(filled, tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # Unlike permissions, this stops root too.
    (tmp_path / "spare").mkdir()
    monkeypatch.setenv("MEMLS_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "spare"))
    done = filled.run("search", "walrus", "--json")
    assert [hit["id"] for hit in json.loads(done.stdout)["hits"]] == ["walrus.md"]
    assert "can't be written" in done.stderr


@posix_only
def test_a_disk_that_takes_no_more_gives_one_line_and_keeps_the_last_good_index(filled):
    import resource

    filled.json("index")
    filled.write({f"big{number}.md": f"badger{number} " * 9000 for number in range(20)})
    done = filled.run(
        "index", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, 1 << 16))
    )
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "full" in done.stderr
    assert filled.json("index")["added"] == 20


@posix_only
def test_a_dead_writers_lock_is_reclaimed(filled):
    workspace = filled.workspace()
    hold = (
        "import sys; from memls_engine.index.lock import write_lock\n"
        "with write_lock(sys.argv[1], 0): print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", hold, workspace.database.folder.file(".lock")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        filled.write({"badger.md": "badger"})
        assert not workspace.catch_up(wait=0)
        holder.kill()
    assert workspace.catch_up(wait=0)
    assert found(workspace, "badger") == ["badger.md"]
