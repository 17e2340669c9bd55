"""The package works when installed, outside the checkout."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support import MEMLS

REPOSITORY = Path(__file__).parent.parent
UV = str(Path(MEMLS).with_name("uv"))


def test_a_built_wheel_indexes_notes_and_code(project, tmp_path):
    subprocess.run([UV, "build", "--quiet", "--out-dir", tmp_path, REPOSITORY], check=True)
    site = tmp_path / "site"
    install = [UV, "pip", "install", "--quiet", "--python", sys.executable, "--no-deps"]
    subprocess.run([*install, "--target", site, *tmp_path.glob("*.whl")], check=True)

    # With -S no .pth file is read, so the checkout is out of reach and the libraries are not.
    path = [str(site), sysconfig.get_path("purelib")]
    program = f"import sys; sys.path += {path!r}; from memls_cli.main import main; sys.exit(main())"
    project.write({"a.md": "walrus", "b.go": "package b\nfunc Walrus() {}"})
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", program, "search", "walrus", "--json"],
        cwd=project.root,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert {hit["id"] for hit in json.loads(done.stdout)["hits"]} == {"a.md", "b.go::Walrus"}
