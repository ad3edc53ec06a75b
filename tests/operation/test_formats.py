"""What a release stored opens, whole, in every later one."""

import gzip
import json
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from fastapi.testclient import TestClient
from sqlalchemy import JSON, MetaData, create_engine, select

from eigenwalker.db.backup import restore
from eigenwalker.db.database import SQLITE_FILE, database_url
from eigenwalker.db.migrate import known_revisions
from eigenwalker.db.schema import Json, all_tables
from eigenwalker.folders import MIGRATIONS
from eigenwalker.installation import open_installation
from eigenwalker.studies.definition import Definition
from eigenwalker.web.app import create_app
from tests.support.researchers import PASSWORD

FORMATS = Path(__file__).with_name("formats")


def assert_still_holds(now, then):
    """A later release may add fields, and round a computed number differently."""
    if isinstance(then, dict):
        for name, value in then.items():
            # A form session used to list placeholders, which no page showed.
            assert_still_holds(now[name], [] if name == "trials" and then.get("task") == "form" else value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_still_holds(*pair)
    else:
        assert now == then or (isinstance(then, float) and now == pytest.approx(then, abs=0.11))


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def install(settings, fixture):
    """As the database itself on SQLite, and as a backup on Postgres. Returns what was stored beside it."""
    settings.data_dir.mkdir()
    file = settings.data_dir / SQLITE_FILE
    file.write_bytes(gzip.decompress((FORMATS / f"{fixture}.sqlite3.gz").read_bytes()))
    if settings.database_url:
        with open_installation(settings) as database:
            restore(database, file)
    return json.loads(gzip.decompress((FORMATS / f"{fixture}.json.gz").read_bytes()))


def migrate_in_place(settings, fixture):
    """Puts the fixture's rows into a Postgres database of format 0001."""
    stored = install(settings.model_copy(update={"database_url": ""}), fixture)
    source, target = (
        create_engine(f"sqlite:///{settings.data_dir / SQLITE_FILE}"),
        create_engine(database_url(settings)),
    )
    with source.connect() as old, target.begin() as new:
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        (tables := MetaData()).reflect(new, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            for column in (each for each in table.c if isinstance(each.type, JSON)):
                column.type = Json
            for row in old.execute(select(table)):
                new.execute(table.insert(), row._asdict())
    source.dispose(), target.dispose()
    return stored


def test_half_done_sessions_of_every_task_export_as_before_and_can_be_finished(settings):
    """The fixture holds simulated answers, stored by version 0.1.0 together with its replies."""
    stored = (migrate_in_place if settings.database_url else install)(settings, "0001-half-done")
    with TestClient(create_app(settings)) as client:
        for path, headers, then in stored["replies"]:
            now = client.get(path, headers=headers).raise_for_status().json()
            assert_still_holds(now, then)
            if "title" in then:
                assert Definition.model_validate(then) == Definition.model_validate(now)
        twice = f"/api/v1/research/studies/{stored['codes']['twice']}/identifiers?format=json"
        assert '"participant":"P"' in client.get(twice, headers=stored["researcher"]).text
        for path, headers in stored["half_done"][:3]:
            session = client.get(path, headers=headers).json()
            for trial in range(len(session["ratings"]), session["n_trials"]):
                client.put(f"{path}/ratings/{trial}", json={"value": 2}, headers=headers).raise_for_status()
            assert client.get(f"{path}/completion", headers=headers).status_code == 200
        path, headers = stored["half_done"][-1]
        from_old_outbox = f"{path}/ratings/24?seen=0&writer=1&sequence=1790000000000"
        assert client.delete(from_old_outbox, headers=headers).status_code == 204


@pytest.mark.parametrize("revision", ["0001", known_revisions()[-1]])
def test_a_database_of_each_format_opens(settings, revision):
    replies = install(settings, revision)
    with TestClient(create_app(settings)) as client:
        for path, headers, then in replies:
            assert_still_holds(client.get(path, headers=headers).raise_for_status().json(), then)
        path, headers, _ = replies[0]
        assert client.put(f"{path}/ratings/20", json={"value": 3}, headers=headers).status_code == 204
        assert client.get(f"{path}/axis").json()["n_ratings"] == 21
        signed_in = client.post("/research/sign-in", data={"name": "keeper", "password": PASSWORD})
        assert signed_in.url.path == "/research"
        assert "may be used for research" in client.get("/api/v1/research/exports/consent").text
