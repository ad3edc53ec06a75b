"""Runs the command line as a user would."""

import os
import subprocess
import sys

EIGENWALKER = [sys.executable, "-m", "eigenwalker"]


def run(*arguments, env=None, stdin=None):
    return subprocess.run(
        [*EIGENWALKER, *map(str, arguments)],
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
