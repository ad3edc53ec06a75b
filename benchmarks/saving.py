"""Saved ratings a second at 64 connections, with every commit on disk."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import baselines, otree
from benchmarks.load import CONNECTIONS, Connection, Measured, bearer, run, saturate
from eigenwalker.db.tables.rating import ratings
from eigenwalker.sets.store import open_installation
from eigenwalker.settings import Settings
from tests.support.databases import Postgres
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
        await connection.request("PUT", f"{path}/ratings/{trial}", answer, headers)

    return await saturate(port, put, SECONDS, most=TRIALS * len(visits))


def _ours(settings: Settings, workers: int = 1) -> Measured:
    with Server(settings, "--workers", str(workers)) as server:
        measured = run(rate(server.port, run(start_visits(server.port, baselines.N_VISITS))))
    with open_installation(settings) as database, database.read() as connection:
        if connection.scalar(select(func.count()).select_from(ratings)) != measured.count:
            raise RuntimeError("The database does not hold exactly the ratings that were acknowledged.")
    return measured


def _baseline(folder: Path, route: str) -> Measured:
    visits = [(f"/{route}/{number}", bearer(baselines.TOKEN)) for number in range(baselines.N_VISITS)]
    with Server(
        Settings(data_dir=folder / route, database_url=""), command=(sys.executable, baselines.__file__)
    ) as server:
        return run(rate(server.port, visits))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, closing(Postgres(durable=True)) as postgres:
        folder = Path(name)
        ours = _ours(Settings(data_dir=folder / "ours", database_url=""))
        results = {
            "Eigenwalker, SQLite": ours,
            "Eigenwalker, Postgres, 1 worker": _ours(Settings(database_url=postgres.new_database())),
            "Eigenwalker, Postgres, 2 workers": _ours(Settings(database_url=postgres.new_database()), 2),
            "FastAPI route that stores nothing": _baseline(folder, "nothing"),
            "Sync route, ORM session, a commit each, SQLite": _baseline(folder, "usual"),
            f"oTree {otree.VERSION}, with the next page": otree.measure(folder, SECONDS),
        }
    print(f"| Saving a rating, {CONNECTIONS} connections | A second | p99 | Eigenwalker on SQLite is |")
    print("| --- | ---: | ---: | ---: |")
    for label, measured in results.items():
        ratio = ours.per_second / measured.per_second
        print(f"| {label} | {measured.per_second:,.0f} | {measured.p99_ms:,.0f} ms | {ratio:.2f} × |")


if __name__ == "__main__":
    main()
