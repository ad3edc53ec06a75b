"""Real databases to test against."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

NO_POSTGRES = "Postgres is missing: install it (`apt install postgresql` or `brew install postgresql`)."
# For a test that does not depend on the database, which the `settings` fixture would run on both.
on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder with `initdb`, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


class Postgres:
    """A throwaway server on loopback."""

    def __init__(self, *, durable=False, parent=None):
        self.folder = Path(tempfile.mkdtemp(prefix="eigenwalker-postgres-", dir=parent))
        self.port = free_port()
        self._options = f"-p {self.port} -h 127.0.0.1 -k '' {'' if durable else '-F'}"
        # Postgres refuses to run as root.
        self._user = "postgres" if getpass.getuser() == "root" else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        subprocess.run(
            [postgres_programs() / program, *arguments],
            env=os.environ | {"PGDATA": str(self.folder / "data")},
            cwd=self.folder,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", self._options)

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, name="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
