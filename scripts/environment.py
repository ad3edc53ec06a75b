"""Sets up `.venv` for the two scripts beside it, with nothing but Python."""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def _prepare(extra: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Eigenwalker needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{extra}-{hashlib.sha256(wanted + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV}; this happens once and takes a minute or two.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install = ["install", "--quiet", "-c", "constraints.txt", "-e", f".[{extra}]"]
    if subprocess.call([PYTHON, "-m", "pip", *install], cwd=ROOT):
        sys.exit("The installation failed; pip's messages are above.")
    # As pip does for the libraries: where Python may not write bytecode, each start would compile anew.
    compileall.compile_dir(ROOT / "app", quiet=1)
    stamp.touch()


def run_module(extra: str, *arguments: str) -> None:
    """Hands this process over to `python -m` in an environment that has the package with this extra."""
    _prepare(extra)
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":  # Windows has no exec: the shell would take the process for finished.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
