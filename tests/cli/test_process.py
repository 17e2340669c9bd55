"""What only a real process shows: pipes, signals, encodings, terminals and imports."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import MEMLS

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a pty")


def test_a_reader_that_leaves_is_no_error(shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [MEMLS, "search", "pool"], cwd=shop.root, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([MEMLS, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "memls: No space left on device\n")


@posix_only
def test_ctrl_c_is_quiet(project):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}

    def heed_interrupts():  # A shell's background job inherits them as ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [MEMLS, "remember"], cwd=project.root, preexec_fn=heed_interrupts, **pipes
    ) as process:
        # More than a pipe holds, so the write returns only once memls is reading.
        process.stdin.write(b"x" * 500_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert not (project.root / ".memories").exists()


def test_an_output_encoding_without_the_characters(project):
    project.write({"pay.md": "# 支付 walrus 🦭"})
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "\\u652f\\u4ed8 walrus" in project.run("search", "walrus", env=narrow).stdout
    found = json.loads(project.run("search", "walrus", "--json", env=narrow).stdout)
    assert found["hits"][0]["title"] == "支付 walrus 🦭"


@posix_only
def test_a_terminal_gets_colour_and_no_progress_bar_for_no_work(shop):
    import pty

    shop.workspace()
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    subprocess.run([MEMLS, "search", "snapshots"], cwd=shop.root, env=environment, **streams)
    assert os.read(screen, 10_000).startswith(b"\x1b[1mBackups\x1b[0m")
    assert subprocess.run([MEMLS, "remember"], cwd=shop.root, **streams).returncode == 2
    os.close(screen)
    os.close(terminal)


def test_search_imports_nothing_heavy(shop):
    shop.json("index")
    command = [sys.executable, "-X", "importtime", "-m", "memls_cli", "search", "pool"]
    done = subprocess.run(command, cwd=shop.root, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "memls_engine" in imported
    assert (
        sorted(imported & {"pygls", "mcp", "rich", "tree_sitter", "yaml", "watchdog", "numpy"})
        == []
    )


@pytest.mark.skipif(os.name == "nt", reason="arguments are never bytes there")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_outside_the_locales_encoding_is_remembered_whole(project, encoding):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    project.run("remember", "Naïve café.".encode(encoding), "--title", "Menu", env=ascii_only)
    assert (project.root / ".memories/menu.md").read_text("utf-8").endswith("Naïve café.\n")
