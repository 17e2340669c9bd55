"""Installing the programs that are measured. They live under build/bench."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.support import isolated_environment

REPOSITORY = Path(__file__).parents[3]
BUILD = REPOSITORY / "build" / "bench"
UV = Path(sys.executable).with_name("uv")
QMD_VERSION = "2.8.3"


class Program(NamedTuple):
    name: str
    version: str
    command: tuple[str, ...]
    variables: dict[str, str]

    def environment(self, home, folder):
        """All of a program's state is under `home`, so a new home is a cold start."""
        merged = os.environ | isolated_environment(home) | self.variables
        merged |= {"PWD": str(folder), "PYTHONDONTWRITEBYTECODE": None}
        return {name: value for name, value in merged.items() if value is not None}


def install_memls(semantic=False):
    """A wheel of this checkout in an environment of its own, as a user would have it."""
    environment = BUILD / ("memls-semantic" if semantic else "memls")
    python = environment / "bin" / "python"
    with tempfile.TemporaryDirectory() as wheels:
        _run(UV, "build", "--quiet", "--wheel", "--out-dir", wheels, REPOSITORY)
        if not python.exists():
            _run(UV, "venv", "--quiet", "--python", sys.executable, environment)
        _run(
            *(UV, "pip", "install", "--quiet", "--python", python, "--compile-bytecode"),
            *("--constraint", REPOSITORY / "requirements.lock", "--reinstall-package", "memls"),
            *(f"{wheel}{'[semantic]' * semantic}" for wheel in Path(wheels).glob("*.whl")),
        )
    command = str(environment / "bin" / "memls")
    variables = {"MEMLS_SEMANTIC": "1"} if semantic else {}
    return Program("memls", _run(command, "--version").split()[-1], (command,), variables)


def install_peers():
    """qmd and Marksman."""
    prefix, packages = BUILD / "peers", BUILD / "qmd"
    variables = {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "CONDA_PREFIX": str(prefix),
        "DOTNET_ROOT": str(prefix / "lib" / "dotnet"),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    }
    if not (prefix / "bin" / "marksman").exists():
        if shutil.which("micromamba") is None:
            raise SystemExit("the peers need micromamba on PATH; --only can leave them out")
        _run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            prefix,
            "-c",
            "conda-forge",
            "nodejs=22",
            "marksman",
        )
    qmd = packages / "node_modules" / ".bin" / "qmd"
    if not qmd.exists():
        package = f"@tobilu/qmd@{QMD_VERSION}"
        _run("npm", "install", "--prefix", packages, package, env=os.environ | variables)
    record = json.loads(next(prefix.glob("conda-meta/marksman-*.json")).read_text())
    marksman = str(prefix / "bin" / "marksman"), "server"
    return (
        Program("qmd", QMD_VERSION, (str(qmd),), variables),
        Program("Marksman", record["version"], marksman, variables),
    )


def _run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout
