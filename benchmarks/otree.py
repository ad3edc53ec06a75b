"""oTree running a 20-trial rating task, in its own environment and bound to loopback."""

import asyncio
import os
import shutil
import signal
import subprocess
import time
import venv
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.databases import free_port
from tests.support.load import CONNECTIONS, Connection, Measured, Reply, run, saturate

VERSION = "6.0.15"
ENVIRONMENT = Path(__file__).parents[1] / f".venv-otree-{VERSION}"
TRIALS = 20
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def _installed() -> Path:
    program = ENVIRONMENT / "bin" / "otree"
    if not program.exists():
        venv.create(ENVIRONMENT, with_pip=True)
        subprocess.run([ENVIRONMENT / "bin" / "pip", "install", "--quiet", f"otree=={VERSION}"], check=True)
    return program


async def _follow(connection: Connection, reply: Reply) -> str:
    """Fetches the page that a reply leads to, and returns its path."""
    path = ""
    while b"location" in reply.headers:
        path = urlsplit(reply.headers[b"location"].decode()).path
        reply = await connection.request("GET", path)
    return path


async def _connect_when_ready(port: int) -> Connection:
    deadline = time.monotonic() + 60
    while True:
        try:
            return await Connection.open(port)
        except ConnectionError:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.2)


async def _rate(port: int, seconds: float) -> Measured:
    setup = await _connect_when_ready(port)
    wanted = {"session_config_name": "rating", "num_participants": CONNECTIONS}
    code = (await setup.request("POST", "/api/sessions", wanted)).json()["code"]
    participants = (await setup.request("GET", f"/api/sessions/{code}", {})).json()["participants"]
    idle_pages = [
        await _follow(setup, await setup.request("GET", f"/InitializeParticipant/{participant['code']}"))
        for participant in participants
    ]
    setup.close()

    async def submit(connection: Connection, _: int) -> None:
        page = idle_pages.pop(0)
        following = await _follow(connection, await connection.request("POST", page, b"value=3", FORM))
        if following in ("", page):
            raise RuntimeError("oTree did not accept the rating.")
        idle_pages.append(following)

    return await saturate(port, submit, seconds, most=CONNECTIONS * (TRIALS - 2))


def measure(folder: Path, seconds: float) -> Measured:
    """Ratings a second, each with its next page, without which oTree takes no further rating."""
    program, port = _installed(), free_port()
    project = shutil.copytree(Path(__file__).with_name("otree_task"), folder / "otree")
    (project / "_static").mkdir()
    server = subprocess.Popen(
        [program, "prodserver1of2", f"127.0.0.1:{port}"],
        cwd=project,
        env={"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}", "OTREE_PRODUCTION": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return run(_rate(port, seconds))
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
