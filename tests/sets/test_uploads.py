import os
import re
import signal
import socket
import subprocess
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import update

from eigenwalker.db.schema import now
from eigenwalker.db.tables.sets import set_uploads
from eigenwalker.sets import supervision
from eigenwalker.sets.catalogue import usable_sets
from eigenwalker.sets.uploads import add_upload, remove_leftovers, uploads_folder
from eigenwalker.web.app import create_app
from tests.sets.lab import UPLOADS, lab_files, outcome, recording, until, write, zipped
from tests.support.databases import on_sqlite
from tests.support.researchers import Account


@pytest.fixture
def account(settings):
    return Account(settings)


def send(client, account, files, name="Clinic", **options):
    return client.post(
        UPLOADS, params={"name": name, **options}, content=zipped(files), headers=account.headers
    )


@pytest.fixture
def held_workers(monkeypatch):
    """Each build's process, stopped as it starts, so that a test decides what happens next."""
    workers = []

    class Held(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.send_signal(signal.SIGSTOP)
            workers.append(self)

    monkeypatch.setattr(supervision.subprocess, "Popen", Held)
    return workers


def test_a_zip_becomes_a_private_set_that_another_server_sees_too(client, settings, account, tmp_path):
    outside = write(tmp_path, {"outside.csv": recording(9)}) / "outside.csv"
    files = {f"My lab/{name}": text for name, text in lab_files(5).items()}
    files["My lab/manifest.csv"] += f"\nother,{outside},calm,1"
    started = send(client, account, files, extend=True)
    assert started.status_code == 202

    with TestClient(
        create_app(settings.model_copy(update={"data_dir": tmp_path / "other"}))
        if settings.database_url
        else create_app(settings)
    ) as other:
        ended = outcome(other, account, started.json()["id"])
        assert (ended["state"], ended["files_done"], ended["files_total"]) == ("done", 6, 6)
        report = other.get(f"/research/sets/{ended['set_id']}/report", headers=account.headers).text
    assert "patient_04" in report and "The file was not found." in report
    with client.app.state.site.database.read() as connection:
        entry = usable_sets(connection, account.id)[-1]
    assert (entry.name, entry.n_walkers, entry.published, entry.owner_id) == ("Clinic", 45, False, account.id)
    assert list(uploads_folder(settings).iterdir()) == []


@on_sqlite
def test_a_zip_with_nothing_usable_fails_with_each_cause_and_can_be_deleted(client, settings, account):
    upload_id = send(client, account, {"a.bvh": "", "b.csv": recording(0, tempo=0)}).json()["id"]
    ended = outcome(client, account, upload_id)
    assert ended["state"] == "failed"
    assert ended["problems"][1] == "a.bvh: The file is empty." and ended["problems"][2].startswith("b.csv")

    colleague = Account(settings)
    assert client.get(UPLOADS, headers=colleague.headers).json() == {"uploads": []}
    assert client.delete(f"{UPLOADS}/{upload_id}", headers=colleague.headers).status_code == 404
    assert client.delete(f"{UPLOADS}/{upload_id}", headers=account.headers).status_code == 204
    assert client.get(UPLOADS, headers=account.headers).json() == {"uploads": []}


@on_sqlite
def test_a_build_yields_to_visitors_and_its_crash_shows_as_failed(client, account, held_workers):
    upload_id = send(client, account, lab_files(1)).json()["id"]
    worker = until(lambda: held_workers)[0]
    until(lambda: os.getpriority(os.PRIO_PROCESS, worker.pid) == 19)
    assert client.get("/healthz").is_success
    worker.kill()
    assert "stopped unexpectedly" in outcome(client, account, upload_id)["problems"][0]


@on_sqlite
def test_deleting_an_upload_stops_its_build(client, database, account, held_workers):
    upload_id = send(client, account, lab_files(1)).json()["id"]
    worker = until(lambda: held_workers)[0]
    assert client.delete(f"{UPLOADS}/{upload_id}", headers=account.headers).status_code == 204
    until(lambda: worker.returncode == -signal.SIGKILL)
    with database.read() as connection:
        assert len(usable_sets(connection, account.id)) == 1


def test_a_build_whose_server_died_shows_as_failed_and_its_files_go(client, database, settings, account):
    dead, alive = (add_upload(database, account.id, name).id for name in ("Dead", "Alive"))
    write(uploads_folder(settings), {f"{dead}/a.c3d": "x", f"{alive}/a.c3d": "x"})
    with database.write() as connection:
        silent = update(set_uploads).values(state="building", alive_at=now() - timedelta(minutes=1))
        connection.execute(silent.where(set_uploads.c.id == dead))
    remove_leftovers(database, settings)
    assert "server stopped" in outcome(client, account, dead)["problems"][0]
    assert [folder.name for folder in uploads_folder(settings).iterdir()] == [alive]


@on_sqlite
def test_a_bad_upload_is_refused_at_once(client, database, account):
    add_upload(database, account.id, "First")
    for name, files, status, cause in [
        ("A", {"../a.c3d": "x"}, 422, "leads out"),
        (" ", {"a.c3d": "x"}, 422, "blank"),
        ("BUILT-IN", {"a.c3d": "x"}, 409, "already a set"),
        ("first", {"a.c3d": "x"}, 409, "already being built"),
    ]:
        reply = send(client, account, files, name)
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)
    for name in ("Second", "Third"):
        add_upload(database, account.id, name)
    assert send(client, account, {"a.c3d": "x"}).status_code == 429


def test_strangers_and_oversized_zips_are_refused_before_the_body_is_sent(server):
    def status(size, *headers):
        lines = [f"POST {UPLOADS}?name=A HTTP/1.1", "Host: localhost", f"Content-Length: {size}", *headers]
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
            connection.sendall("\r\n".join([*lines, "", ""]).encode())
            return int(connection.recv(100).split()[1])

    signed = f"Authorization: {Account(server.settings).headers['Authorization']}"
    assert status(10**8) == 401
    assert status(10**8, signed, "Sec-Fetch-Site: cross-site") == 403
    assert status(10**9 + 1, signed) == 413


def test_an_upload_in_doubt_waits_for_its_review_and_expires(client, database, settings, account):
    files = {f"p{person}_{trial}.csv": recording(person) for person in (1, 2) for trial in (1, 2)}
    kept, deleted, forgotten = (send(client, account, files, name).json()["id"] for name in "ABC")
    for upload_id in (kept, deleted, forgotten):
        assert "may show 4 people" in outcome(client, account, upload_id)["problems"][0]
    client.delete(f"{UPLOADS}/{deleted}", headers=account.headers)
    with database.write() as connection:
        old = update(set_uploads).values(alive_at=now() - timedelta(hours=25))
        connection.execute(old.where(set_uploads.c.id == forgotten))
    remove_leftovers(database, settings)
    assert [folder.name for folder in uploads_folder(settings).iterdir()] == [kept]
    assert "erased" in client.get(f"{UPLOADS}/{forgotten}/review", headers=account.headers).text

    def revision():
        return re.search(
            r'revision="(\w+)"', client.get(f"{UPLOADS}/{kept}/review", headers=account.headers).text
        )[1]

    def build(revision):
        return client.post(f"{UPLOADS}/{kept}/build?revision={revision}", headers=account.headers).status_code

    stale, correction = revision(), {"option": "group", "values": ["file"]}
    for headers, status in [(Account(settings).headers, 404), (account.headers, 204)]:
        assert (
            client.patch(f"{UPLOADS}/{kept}/review", json=correction, headers=headers).status_code == status
        )
    current = revision()
    assert [build(stale), build(current), build(current)] == [409, 202, 409]
    assert outcome(client, account, kept)["state"] == "done"
    with database.read() as connection:
        assert usable_sets(connection, account.id)[-1].n_walkers == 4
    assert list(uploads_folder(settings).iterdir()) == []
