"""No acknowledged rating is lost or doubled, a failure answers 503, and service resumes by itself."""

import csv
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest
from sqlalchemy import inspect

from eigenwalker.db.database import Database, database_url
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from tests.support.command import run
from tests.support.crowd import Crowd, wait_for
from tests.support.databases import Postgres, free_port
from tests.support.server import Server, environment
from tests.support.visits import MOOD, Visit


def test_killing_the_server_under_load(settings):
    with Server(settings) as server, Crowd(server) as crowd:
        server.kill()
        crowd.wait_for("unreachable", 3)
        server.start()


def test_a_crash_and_restart_of_postgres(postgres, tmp_path):
    with (
        closing(Postgres(durable=True)) as own,
        Server(Settings(data_dir=tmp_path, database_url=own.new_database())) as server,
        Crowd(server) as crowd,
    ):
        own.crash()
        crowd.wait_for(503, 3)
        assert server.client.get("/healthz").status_code == 503
        own.start()


def test_a_held_lock(settings):
    with (
        Server(settings) as server,
        Crowd(server) as crowd,
        open_installation(settings) as database,
        database.write() as connection,
    ):
        if not database.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE answers IN EXCLUSIVE MODE")
        crowd.wait_for(503, 1)
        assert crowd.visits[0].get().status_code == 200


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", folder], check=False
        ).returncode:
            pytest.skip("Filling a disk needs the right to mount a small one: run as root on Linux.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("on_postgres", [False, True])
def test_a_full_disk(request, on_postgres, tmp_path):
    with small_disk() as disk, ExitStack() as stack:
        settings = Settings(data_dir=disk / "data")
        if on_postgres:
            request.getfixturevalue("postgres")
            own = stack.enter_context(closing(Postgres(durable=True, parent=disk)))
            settings = Settings(data_dir=tmp_path, database_url=own.new_database())
        with Server(settings) as server, Crowd(server) as crowd:
            with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**20))
            crowd.wait_for(503, 3)
            wait_for(lambda: server.client.post("/api/v1/sessions", json=MOOD).status_code == 503)
            (disk / "filler").unlink()


def test_servers_started_together_on_an_unmigrated_database_behave_as_one(settings):
    with ExitStack() as stack:
        first, second = servers = [Server(settings, "--workers", "2"), Server(settings)]
        for server in servers:
            server.launch()
            stack.push(server)
        for server in servers:
            server.wait_until_ready()
        visit = Visit(first.client).rate([1, 2])
        visit.client = second.client
        assert visit.rate([3]).stored() == {0: 3, 1: 2}
        first.client.delete(visit.path, headers=visit.headers)
        assert visit.put(2, 1).status_code == 404
        assert "Traceback" not in first.log + second.log


def test_exporting_and_backing_up_while_people_rate(settings, tmp_path):
    with Server(settings) as server, Crowd(server) as crowd:
        before = sum(map(len, crowd.acknowledged.values()))
        exported = run("export", "ratings", "-o", tmp_path / "ratings.csv", env=environment(settings))
        backed_up = run("backup", tmp_path / "backup", env=environment(settings))
    assert (exported.returncode, backed_up.returncode) == (0, 0), exported.stderr + backed_up.stderr
    assert set(crowd.statuses) == {204}
    with (tmp_path / "ratings.csv").open(newline="") as file:
        assert len(list(csv.DictReader(file))) >= before
    with (
        open_installation(Settings(database_url=f"sqlite:///{tmp_path / 'backup'}")) as backup,
        backup.read() as read,
    ):
        assert read.exec_driver_sql("SELECT count(*) FROM answers").scalar() >= before


def test_a_database_from_a_newer_release_is_refused_untouched(settings):
    with closing(Database(database_url(settings))) as database:
        with database.write() as connection:
            connection.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT)")
            connection.exec_driver_sql("INSERT INTO alembic_version VALUES ('9999')")
        files = {path: path.read_bytes() for path in settings.data_dir.glob("*")}
        refused = run("serve", "--port", free_port(), env=environment(settings))
        assert refused.returncode == 1 and refused.stderr.count("\n") == 1
        assert "newer release" in refused.stderr
        assert files == {path: path.read_bytes() for path in settings.data_dir.glob("*")}
        assert inspect(database.engine).get_table_names() == ["alembic_version"]
