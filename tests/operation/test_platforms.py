"""What other systems and older libraries would do to the site, brought about on this one."""

import asyncio
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import pytest
from sqlalchemy import event

from eigenwalker.db import database as storage
from eigenwalker.errors import UnavailableError
from eigenwalker.installation import open_installation
from eigenwalker.jobs import Jobs, Lane, write_bytes
from eigenwalker.settings import Settings
from tests.support.command import run
from tests.support.server import Server


def test_a_hall_of_phones_connects_under_a_macs_limit_of_open_files(tmp_path):
    limited = ("sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", sys.executable, "-m", "eigenwalker", "serve")
    with Server(Settings(data_dir=tmp_path), command=limited) as server, ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        phones = [stack.enter_context(socket.create_connection(address, timeout=60)) for _ in range(360)]
        for phone in phones:
            phone.sendall(b"GET /player.js HTTP/1.1\r\nHost: x\r\n\r\n")
        assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 200"}


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_that_is_taken_is_refused_before_any_link_is_printed(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        refused = run(command, "--port", port, env={"EIGENWALKER_DATA_DIR": str(tmp_path)})
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr == f"Port {port} is in use: stop that program, or choose another --port.\n"


def test_jobs_run_in_an_event_loop_that_cannot_start_processes():
    """Windows gives several workers such a loop."""

    class Loop(asyncio.SelectorEventLoop):
        subprocess_exec = subprocess_shell = None

    async def job():
        with closing(Jobs()) as jobs, await jobs.run(Lane(1), "", partial(write_bytes, b"ab".upper)) as file:
            return file.read()

    with ThreadPoolExecutor(1) as thread, closing(Loop()) as loop:
        assert thread.submit(loop.run_until_complete, job()).result() == b"AB"


def test_an_old_sqlite_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with (
        pytest.raises(UnavailableError, match=r"needs SQLite 3\.35"),
        open_installation(Settings(data_dir=tmp_path)),
    ):
        pass


def test_a_commit_reaches_a_macs_disk_and_no_other_process_checkpoints_meanwhile(tmp_path, monkeypatch):
    settings = Settings(data_dir=tmp_path)
    with open_installation(settings) as ours, open_installation(settings) as theirs:
        monkeypatch.setattr(storage, "LOCK_WAIT_S", 0.01)
        refusals = []

        @event.listens_for(ours.engine, "checkin")
        def after_the_commit(*_):
            with pytest.raises(UnavailableError) as refusal, theirs.between_writes():
                pass
            refusals.append(refusal)

        with ours.write() as connection:
            assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
        assert len(refusals) == 1
        with theirs.between_writes() as connection:
            assert connection.exec_driver_sql("PRAGMA wal_checkpoint").scalar() == 0
