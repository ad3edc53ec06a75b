"""Past a limit a real server refuses, and within them it stays small and keeps requests out of its log."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest

from eigenwalker.settings import Settings
from eigenwalker.studies.joining import join_studies
from eigenwalker.web.guard import MAX_ADDRESS_BYTES, MAX_BODY_BYTES, MAX_HEADER_BYTES
from eigenwalker.web.routes import sessions
from eigenwalker.web.work import STARTS
from tests.support.crowd import wait_for
from tests.support.databases import on_sqlite
from tests.support.furnished import Furnished
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import make_study
from tests.support.visits import Visit


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(Settings(data_dir=tmp_path_factory.mktemp("site"))) as server:
        yield Furnished(server)
        assert "Traceback" not in server.log


def begin(server, head):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(head.encode())
    return connection


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_body_past_the_limit_gets_the_usual_refusal(site, in_chunks):
    body = b" " * (MAX_BODY_BYTES + 1)
    for method, path, media_type in [
        ("POST", "/api/v1/sessions", "application/json"),
        ("PUT", f"{site.visit.path}/ratings/0", "application/json"),
        ("POST", "/api/v1/research/studies/import", "application/json"),
        ("POST", "/research/sign-in", "application/x-www-form-urlencoded"),
    ]:
        headers = site.headers(path) | {"Content-Type": media_type}
        reply = site.client.request(
            method, path, content=iter([body]) if in_chunks else body, headers=headers
        )
        assert reply.status_code == 413
        assert reply.json() == {"detail": "A request's body may hold at most 256 kB.", "field": None}


def test_a_declared_size_is_refused_before_the_body_is_sent(site):
    head = f"POST /api/v1/sessions HTTP/1.1\r\nHost: x\r\nContent-Length: {10**12}\r\n\r\n"
    with closing(begin(site.server, head)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_address_past_the_limit_is_refused(site):
    assert site.client.get("/about?" + "x" * (MAX_ADDRESS_BYTES - 10)).status_code == 200
    assert site.client.get("/about?" + "x" * MAX_ADDRESS_BYTES).status_code == 414


def test_headers_are_refused_at_the_stated_size(site):
    for size, status in ((MAX_HEADER_BYTES - 500, 200), (MAX_HEADER_BYTES, 431)):
        assert site.client.get("/healthz", headers={"Cookie": "x" * size}).status_code == status


def test_headers_that_never_end_are_cut_off(site):
    with (
        closing(begin(site.server, "GET / HTTP/1.1\r\nCookie: ")) as connection,
        pytest.raises(ConnectionError),
    ):
        for _ in range(64):
            connection.sendall(b"x" * 2**20)


def test_large_renders_that_nobody_reads_do_not_wait_in_memory(site):
    def resident_mb():
        return (
            int(Path(f"/proc/{site.server.process.pid}/status").read_text().split("VmRSS:")[1].split()[0])
            / 1000
        )

    before = resident_mb()
    head = "GET /api/v1/render?format=json&mask=500&duration=16 HTTP/1.1\r\nHost: x\r\n\r\n"
    with ExitStack() as readers:
        for _ in range(5):  # Of 19 MB each.
            assert readers.enter_context(begin(site.server, head)).recv(12) == b"HTTP/1.1 200"
        assert resident_mb() - before < 30


@on_sqlite
def test_a_hall_joins_in_batches_short_enough_for_ratings_to_pass_between(client, settings, monkeypatch):
    code, batches, hall = make_study(client, Account(settings)), [], 3 * STARTS.at_once

    def join_slowly(connection, starts):
        batches.append(len(starts))
        time.sleep(0.3)  # Lets the others arrive.
        return join_studies(connection, starts)

    monkeypatch.setattr(sessions, "join_studies", join_slowly)
    with ThreadPoolExecutor(hall) as students:
        list(students.map(lambda _: Visit(client, study=code), range(hall)))
    assert sum(batches) == hall
    assert max(batches) <= STARTS.at_once


def test_heavy_libraries_stay_out_of_the_server(site):
    for path in [
        f"traits/{site.trait}/means.svg",
        f"studies/{site.code}/identifiers?format=parquet",
        "factors/tables/scores?format=sav",
    ]:
        assert site.client.get(f"/api/v1/research/{path}", headers=site.account.headers).status_code == 200
    loaded = Path(f"/proc/{site.server.process.pid}/maps").read_text()
    assert [
        name for name in ("numpy", "matplotlib", "scipy/stats", "pandas", "pyarrow") if f"/{name}/" in loaded
    ] == ["numpy"]


def test_an_unexpected_failure_is_logged_without_what_the_request_held(postgres, tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=postgres.new_database())
    with Server(settings) as server, psycopg.connect(settings.database_url, autocommit=True) as connection:
        code = make_study(server.client, Account(settings))
        # Postgres quotes the whole row that breaks a constraint.
        connection.execute("ALTER TABLE sessions ADD CHECK (participant IS NULL)")
        start = {"study": code, "consent": True, "participant": "PROLIFIC-77"}
        reply = server.client.post("/api/v1/sessions", json=start)
        assert (reply.status_code, set(reply.json())) == (500, {"detail", "field"})
        wait_for(lambda: "IntegrityError" in server.log)
        assert "insert_sessions" in server.log
        assert "PROLIFIC-77" not in server.log
        Visit(server.client).rate([1])
