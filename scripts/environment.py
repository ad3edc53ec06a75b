"""Sets up `.venv` for the scripts beside it, with nothing but Python."""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
PINNED = ("-c", "constraints.txt")


def install(python: Path, requirement: str, *options: str) -> bool:
    return not subprocess.call(
        [python, "-m", "pip", "install", "--quiet", *options, "-e", requirement], cwd=ROOT
    )


def _prepare(package: str, optional: Sequence[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Eigenwalker needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted + bytes(ROOT) + package.encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV}; this happens once and takes a minute or two.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if not install(PYTHON, package, *PINNED):
        sys.exit("The installation failed; pip's messages are above.")
    for extra in optional:
        # Building one from source would take long, and fail on most computers.
        if not install(PYTHON, f".[{extra}]", *PINNED, "--only-binary=:all:"):
            print(f"Going on without the {extra} format, which pip could not install here.", file=sys.stderr)
    # As pip does for the libraries: where Python may not write bytecode, each start would compile anew.
    compileall.compile_dir(ROOT / "app", quiet=1)
    stamp.touch()


def run_module(package: str, *arguments: str, optional: Sequence[str] = ()) -> None:
    """Hands this process over to `python -m`, with the `optional` extras that can be installed."""
    _prepare(package, optional)
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":  # Windows has no exec: the shell would take the process for finished.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
