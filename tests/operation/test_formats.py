"""What a release stored opens, whole, in every later one."""

import gzip
import json
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from fastapi.testclient import TestClient

from eigenwalker.db.backup import restore
from eigenwalker.db.database import SQLITE_FILE
from eigenwalker.db.schema import all_tables
from eigenwalker.installation import open_installation
from eigenwalker.web.app import create_app
from tests.support.researchers import PASSWORD

FORMATS = Path(__file__).with_name("formats")


def assert_still_holds(now, then):
    """A later release may add fields, and round a computed number differently."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_still_holds(now[name], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_still_holds(*pair)
    else:
        assert now == then or (isinstance(then, float) and now == pytest.approx(then, abs=0.11))


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


@pytest.mark.parametrize("revision", ["0001"])
def test_a_database_of_each_format_opens(settings, revision):
    settings.data_dir.mkdir()
    file = settings.data_dir / SQLITE_FILE
    file.write_bytes(gzip.decompress((FORMATS / f"{revision}.sqlite3.gz").read_bytes()))
    if settings.database_url:
        with open_installation(settings) as database:
            restore(database, file)
    replies = json.loads(gzip.decompress((FORMATS / f"{revision}.json.gz").read_bytes()))
    with TestClient(create_app(settings)) as client:
        for path, headers, then in replies:
            assert_still_holds(client.get(path, headers=headers).raise_for_status().json(), then)
        path, headers, _ = replies[0]
        assert client.put(f"{path}/ratings/20", json={"value": 3}, headers=headers).status_code == 204
        assert client.get(f"{path}/axis").json()["n_ratings"] == 21
        signed_in = client.post("/research/sign-in", data={"name": "keeper", "password": PASSWORD})
        assert signed_in.url.path == "/research"
