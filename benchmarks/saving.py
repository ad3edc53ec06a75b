"""Saved ratings a second at 64 connections, with every commit on disk."""

import sys
from collections.abc import Sequence

from sqlalchemy import func, select

from benchmarks import baselines, otree
from benchmarks.measuring import installation, print_table
from eigenwalker.db.tables.sessions import answers
from eigenwalker.installation import open_installation
from tests.support.load import CONNECTIONS, Connection, Measured, bearer, run, saturate
from tests.support.server import Server
from tests.support.visits import MOOD

SECONDS = 8
TRIALS = 120
Visit = tuple[str, dict[str, str]]  # Its path and its headers.


async def start_visits(port: int, count: int) -> list[Visit]:
    visits = []

    async def start(connection: Connection, _: int) -> None:
        session = (await connection.request("POST", "/api/v1/sessions", MOOD)).json()
        visits.append((f"/api/v1/sessions/{session['id']}", bearer(session["token"])))

    await saturate(port, start, 120, most=count)
    return visits


async def rate(port: int, visits: Sequence[Visit]) -> Measured:
    """Every request is a new rating, and those in flight together belong to different visits."""

    async def put(connection: Connection, number: int) -> None:
        trial, visit = divmod(number, len(visits))
        path, headers = visits[visit]
        answer = {"value": 1 + number % 6, "response_ms": 1500}
        await connection.request(
            "PUT", f"{path}/ratings/{trial}?seen=0&writer=1&sequence={trial}", answer, headers
        )

    return await saturate(port, put, SECONDS, most=TRIALS * len(visits))


def _ours(backend: str, workers: int = 1) -> Measured:
    with installation(backend) as settings:
        with Server(settings, "--workers", str(workers)) as server:
            measured = run(rate(server.port, run(start_visits(server.port, baselines.N_VISITS))))
        with open_installation(settings) as database, database.read() as connection:
            if connection.scalar(select(func.count()).select_from(answers)) != measured.count:
                raise RuntimeError("The database does not hold exactly the ratings that were acknowledged.")
    return measured


def _baseline(route: str) -> Measured:
    visits = [(f"/{route}/{number}", bearer(baselines.TOKEN)) for number in range(baselines.N_VISITS)]
    with installation() as settings, Server(settings, command=(sys.executable, baselines.__file__)) as server:
        return run(rate(server.port, visits))


def main() -> None:
    ours = _ours("SQLite")
    results = {
        "Eigenwalker, SQLite": ours,
        "Eigenwalker, Postgres, 1 worker": _ours("Postgres"),
        "Eigenwalker, Postgres, 2 workers": _ours("Postgres", 2),
        "FastAPI route that stores nothing": _baseline("nothing"),
        "Sync route, ORM session, a commit each, SQLite": _baseline("usual"),
    }
    with installation() as scratch:
        results[f"oTree {otree.VERSION}, with the next page"] = otree.measure(scratch.data_dir, SECONDS)
    print_table(
        [f"Saving a rating, {CONNECTIONS} connections", "A second", "p99, ms", "Eigenwalker on SQLite is"],
        (
            [
                label,
                f"{each.per_second:,.0f}",
                f"{each.p99_ms:,.0f}",
                f"{ours.per_second / each.per_second:.2f} ×",
            ]
            for label, each in results.items()
        ),
    )


if __name__ == "__main__":
    main()
