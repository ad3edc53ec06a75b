"""Long work on a real server: where it runs, when it stops, whose turn it is and what it leaves behind."""

import asyncio
import os
import select
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from eigenwalker.errors import UnavailableError
from eigenwalker.installation import open_installation
from eigenwalker.jobs import NICENESS, Jobs, Lane
from eigenwalker.settings import Settings
from eigenwalker.traits.simulation import simulate_raters
from eigenwalker.web.work import EXPORTS, LONG_RENDERS
from tests.support.crowd import wait_for
from tests.support.researchers import Account
from tests.support.server import Server

LONG_RENDER = "/api/v1/render?format=png&width=1920&height=1080&duration=9"
EXPORT = "/api/v1/research/exports/ratings?format=xlsx"


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("rated"), trusted_proxies="127.0.0.1")
    with open_installation(settings) as database:
        simulate_raters(database, 3000, 5)
    return settings, Account(settings).headers


@pytest.fixture
def site(rated, tmp_path, monkeypatch):
    """A server of its own, whose temporary files would be in `tmp_path`."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server(rated[0]) as server:
        yield server
        assert "Traceback" not in server.log


def ask(server, path, headers=()):
    """A request whose reply is left unread."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    fields = "".join(f"{name}: {value}\r\n" for name, value in dict(headers).items())
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\n{fields}\r\n".encode())
    return connection


def group(server):
    """The living processes of the server's group, with their command lines."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(folder.name)) == server.process.pid:
                found[int(folder.name)] = (folder / "cmdline").read_text()
    return {pid: command for pid, command in found.items() if command}


def workers(server):
    return {pid for pid, command in group(server).items() if "eigenwalker.jobs" in command}


def hold(server, count):
    """Suspends that many workers as they start, so that their jobs take for ever."""
    wait_for(lambda: len(workers(server)) == count)
    for pid in workers(server):
        os.kill(pid, signal.SIGSTOP)


def test_analyses_and_exports_stop_when_their_clients_leave(site, rated):
    researcher = rated[1]
    for path in ("/research/factors", "/api/v1/research/factors", EXPORT):
        with ExitStack() as clients:
            for _ in range(6):
                clients.enter_context(ask(site, path, researcher))
            hold(site, EXPORTS.at_once - 1)
        wait_for(lambda: not workers(site))
    assert site.client.get(EXPORT, headers=researcher).status_code == 200


def test_long_renders_hold_up_neither_a_quick_one_nor_another_client(site):
    with ExitStack() as clients:
        greedy = [clients.enter_context(ask(site, LONG_RENDER)) for _ in range(LONG_RENDERS.waiting + 2)]
        hold(site, 1)
        assert select.select(greedy, [], [], 60)[0][0].recv(12) == b"HTTP/1.1 503"
        assert site.client.get("/api/v1/render").status_code == 200
        other = {"X-Forwarded-For": "192.0.2.7"}
        assert site.client.get("/api/v1/render?format=csv&duration=30", headers=other).status_code == 200


@pytest.mark.parametrize(("stop", "options"), [(signal.SIGTERM, ()), (signal.SIGKILL, ("--workers", "2"))])
def test_no_process_and_no_file_outlives_the_server(rated, tmp_path, monkeypatch, stop, options):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server(rated[0], *options) as server:
        for format in ("xlsx", "sav"):
            path = f"/api/v1/research/exports/sessions?format={format}"
            assert server.client.get(path, headers=rated[1]).status_code == 200
        idle = workers(server)
        with ask(server, LONG_RENDER), ask(server, EXPORT, rated[1]):
            wait_for(lambda: workers(server) - idle)
            server.process.send_signal(stop)
            wait_for(lambda: not group(server), seconds=60)
    assert list(tmp_path.iterdir()) == []


def test_a_worker_that_dies_is_a_refusal_and_is_replaced(site):
    with ask(site, LONG_RENDER) as client:
        hold(site, 1)
        os.kill(*workers(site), signal.SIGKILL)
        assert client.recv(12) == b"HTTP/1.1 503"
    assert site.client.get("/api/v1/render?format=csv&duration=30").status_code == 200


def test_the_largest_pictures_take_little_memory_and_yield_the_processor(site):
    largest = "/api/v1/render?width=3840&height=2160&field_mm=1000"
    for rest in ("format=mp4&duration=0.3", "format=gif&mask=500&dot_size=150&duration=0.02"):
        assert site.client.get(f"{largest}&{rest}").status_code == 200
        for pid in workers(site):
            assert int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) < 300_000
            assert os.getpriority(os.PRIO_PROCESS, pid) >= NICENESS


def test_clients_take_turns_and_only_the_greedy_one_is_refused():
    async def order():
        jobs, lane, served = Jobs(), Lane(1, waiting=3), []

        async def take(client):
            async with jobs.turn(lane, client):
                served.append(client)
                await asyncio.sleep(0)

        outcomes = await asyncio.gather(*map(take, "aaaaabbc"), return_exceptions=True)
        return "".join(served), [isinstance(each, UnavailableError) for each in outcomes].index(True)

    with ThreadPoolExecutor(1) as thread:  # The browser's fixtures keep an event loop in this one.
        assert thread.submit(asyncio.run, order()).result() == ("abcabaa", 4)
