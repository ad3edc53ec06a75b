import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from eigenwalker.db import backup
from eigenwalker.db.schema import all_tables
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app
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
        backup.back_up(client.app.state.site.database, tmp_path / "backup")
    return settings, visit, tmp_path / "backup"


def test_a_backup_moves_a_whole_installation_into_a_running_server(saved, settings, client, tmp_path):
    original, visit, file = saved
    assert file.stat().st_mode & 0o077 == 0
    restored = run("restore", file, env=environment(settings))
    assert "1 sessions, 3 ratings" in restored.stdout, restored.stderr
    assert everything(settings) == everything(original)

    visit.client = client
    assert visit.rate([2]).stored() == {0: 2, 1: 6, 2: 3}
    assert Visit(client).rate([5]).stored() == {0: 5}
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
        insert_rows(connection, table, list(rows)[table.name == "ratings" :])

    monkeypatch.setattr(backup, "insert_rows", lose_a_rating)
    with pytest.raises(ConflictError, match="ratings differs"):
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
