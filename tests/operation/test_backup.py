import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from eigenwalker.db import backup
from eigenwalker.db.schema import all_tables
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.summaries import refresh
from eigenwalker.web.app import create_app
from tests.sets.lab import until
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import Account
from tests.support.server import environment
from tests.support.visits import Visit


def everything(settings):
    with open_installation(settings) as database, database.read() as connection:
        tables = all_tables().sorted_tables
        return {table.name: sorted(map(repr, connection.execute(select(table)))) for table in tables}


@pytest.fixture
def saved(tmp_path):
    """A SQLite installation, one of its visits, and its backup."""
    settings = Settings(data_dir=tmp_path / "original")
    Account(settings)
    with TestClient(create_app(settings)) as client:
        visit = Visit(client, attribute="気分 \\ \t", consent=True, age=30, device={"pixel_ratio": 1.5})
        visit.rate([1, 6, 3], details={"dropped": 2})
        refresh(client.app.state.site.database)  # Or the server that it is restored into would, at any time.
        backup.back_up(client.app.state.site.database, tmp_path / "backup")
    return settings, visit, tmp_path / "backup"


def test_a_backup_moves_a_whole_installation_into_a_running_server(saved, settings, client, tmp_path):
    original, visit, file = saved
    assert file.stat().st_mode & 0o077 == 0
    restored = run("restore", file, env=environment(settings))
    assert "1 sessions, 3 answers" in restored.stdout, restored.stderr
    assert everything(settings) == everything(original)

    visit.client = client
    assert visit.rate([2]).stored() == {0: 2, 1: 6, 2: 3}
    assert Visit(client).rate([5]).stored() == {0: 5}
    refresh(client.app.state.site.database)
    backup.back_up(client.app.state.site.database, tmp_path / "again")
    assert everything(Settings(database_url=f"sqlite:///{tmp_path / 'again'}")) == everything(settings)


def test_nothing_is_overwritten_unless_asked(saved, client, database):
    *_, file = saved
    visit = Visit(client).rate([4])
    with pytest.raises(ConflictError, match="exists already"):
        backup.back_up(database, file)
    with pytest.raises(ConflictError, match="holds data"):
        backup.restore(database, file)
    assert visit.stored() == {0: 4}
    backup.restore(database, file, replace=True)
    assert visit.get().status_code == 404


def test_a_copy_that_differs_is_undone(saved, client, database, monkeypatch):
    *_, file = saved
    visit = Visit(client).rate([4])
    insert_rows = backup.insert_rows

    def lose_a_rating(connection, table, rows):
        insert_rows(connection, table, list(rows)[table.name == "answers" :])

    monkeypatch.setattr(backup, "insert_rows", lose_a_rating)
    with pytest.raises(ConflictError, match="answers differs"):
        backup.restore(database, file, replace=True)
    assert visit.stored() == {0: 4}


@on_sqlite
def test_a_file_that_is_no_whole_backup_is_refused(saved, database, tmp_path):
    *_, file = saved
    for content in (b"", b"trait,value\n" * 100, file.read_bytes()[:50_000]):
        (tmp_path / "other").write_bytes(content)
        with pytest.raises(InvalidInputError, match="not an Eigenwalker backup"):
            backup.restore(database, tmp_path / "other", replace=True)
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ConflictError, match="newer release"):
        backup.restore(database, file)


def test_an_erased_sessions_number_is_not_given_again_after_a_restore(client, settings, database, tmp_path):
    def next_number(client):
        visit = Visit(client)
        with client.app.state.site.database.read() as connection:
            number = connection.scalar(select(sessions.c.id))
        client.delete(visit.path, headers=visit.headers).raise_for_status()
        return number

    assert next_number(client) == 1
    backup.back_up(database, tmp_path / "backup")
    assert next_number(client) == 2
    backup.restore(database, tmp_path / "backup", replace=True)
    assert next_number(client) == 3
    with TestClient(create_app(Settings(data_dir=tmp_path / "new"))) as moved:
        backup.restore(moved.app.state.site.database, tmp_path / "backup")
        assert next_number(moved) == 2


def test_a_mistyped_installation_is_refused_and_not_made(settings, tmp_path):
    refused = run("backup", tmp_path / "backup", env=environment(settings))
    assert refused.returncode == 1 and "There is no installation" in refused.stderr
    assert "Built-in" in run("sets", "list", env=environment(settings)).stdout
    assert list(tmp_path.iterdir()) == []


# The command, held up in the middle of its copy.
PAUSING = """
import sys
from eigenwalker.cli.main import main
from eigenwalker.db import backup
backup._continue_numbering = lambda *_: (print(flush=True), sys.stdin.read())
main()
"""


@pytest.mark.parametrize(("command", "stop"), [("backup", signal.SIGKILL), ("restore", signal.SIGTERM)])
def test_a_stopped_command_leaves_no_copy(saved, tmp_path, command, stop):
    settings, _, file = saved
    (scratch := tmp_path / "scratch").mkdir()
    arguments = [scratch / "new"] if command == "backup" else [file, "--replace"]
    with subprocess.Popen(
        [sys.executable, "-c", PAUSING, command, *arguments],
        env=os.environ | environment(settings) | {"TMPDIR": str(scratch)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert any(scratch.iterdir())
        process.send_signal(stop)
        process.wait()
    until(lambda: not any(scratch.iterdir()))
