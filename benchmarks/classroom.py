"""A class of 300 joins at once, then each rates once a second while the dashboard polls.

Then others' ratings are timed, before and while 100 people join the longest study there can be.
"""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import closing
from itertools import count
from typing import Any

import numpy as np

from benchmarks.measuring import backends, installation, print_table
from tests.support.load import Connection, bearer, run
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import STUDIES, make_study
from tests.support.visits import MOOD

STUDENTS = 300
SECONDS = 15
POLL_S = 2
JOINERS, RATERS, RATINGS_A_SECOND, BURSTS = 100, 50, 200, 5
LONGEST = {"views": [0, 30, 60, 90, 120], "repeats": 5, "scale_design": "shuffled"} | {
    "scales": [MOOD | {"attribute": name} for name in "ABCDE"]
}
# The study's template and the number of workers.
LESSONS = {"SQLite": ("mood", 1), "Postgres": ("sex", 2)}


async def _timed(times: list[float], due: float, connection: Connection, *request: Any) -> Any:
    """Counted from when the request was due, so that a stall cannot hide the requests that it held up."""
    await asyncio.sleep(max(0, due - time.perf_counter()))
    reply = await connection.request(*request)
    times.append(1000 * (time.perf_counter() - due))
    return reply


async def _lesson(port: int, code: str, instructor: dict[str, str]) -> list[str]:
    rng = np.random.default_rng(0)
    joins: list[float] = []
    ratings: list[float] = []
    polls: list[float] = []
    live = f"{STUDIES}/{code}/live"

    async def poll(times: list[float], due: float) -> Any:
        await asyncio.sleep(max(0, due - time.perf_counter()))
        with closing(await Connection.open(port)) as projector:
            return (await _timed(times, due, projector, "GET", live, None, instructor)).json()

    await poll([], 0)
    connections = [await Connection.open(port) for _ in range(STUDENTS)]
    joining, now = ("POST", "/api/v1/sessions", {"study": code, "consent": True}), time.perf_counter()
    replies = await asyncio.gather(*(_timed(joins, now, each, *joining) for each in connections))
    sessions = [reply.json() for reply in replies]

    def rating(session: dict[str, Any], trial: int) -> tuple[Any, ...]:
        answer = {"value": int(rng.integers(1, session["steps"] + 1)), "response_ms": 1000}
        return "PUT", f"/api/v1/sessions/{session['id']}/ratings/{trial}", answer, bearer(session["token"])

    # The dashboard has most to read at the end of a lesson, so that is when we measure.
    n_trials = len(sessions[0]["trials"])
    for trial in range(n_trials - SECONDS):
        pairs = zip(connections, sessions, strict=True)
        await asyncio.gather(*(each.request(*rating(session, trial)) for each, session in pairs))
    await poll([], 0)
    start = time.perf_counter() + 0.2

    async def student(connection: Connection, session: dict[str, Any], offset: float) -> None:
        with closing(connection):
            for second, trial in enumerate(range(n_trials - SECONDS, n_trials)):
                await _timed(ratings, start + offset + second, connection, *rating(session, trial))

    await asyncio.gather(
        *map(student, connections, sessions, rng.random(STUDENTS)),
        *(poll(polls, start + second) for second in range(1, SECONDS, POLL_S)),
    )
    final = await poll([], 0)
    assert final["progress"]["answered"] == [n_trials] * STUDENTS and final["result"]["axis"]
    figures = (max(joins), np.median(ratings), np.percentile(ratings, 99), max(ratings), np.median(polls))
    return [f"{figure:.0f} ms" for figure in figures]


async def _beside_joins(port: int, code: str) -> list[str]:
    raters = [await Connection.open(port) for _ in range(RATERS)]
    visits = [(await each.request("POST", "/api/v1/sessions", MOOD)).json() for each in raters]
    joining = "POST", "/api/v1/sessions", {"study": code, "consent": True}, {"Accept-Encoding": "gzip"}

    async def rate_during(work: Awaitable[Any], times: list[float]) -> None:
        start, task = time.perf_counter(), asyncio.ensure_future(work)

        async def rate(place: int) -> None:
            path, token = f"/api/v1/sessions/{visits[place]['id']}/ratings/0", bearer(visits[place]["token"])
            for due in count(start + place / RATINGS_A_SECOND, RATERS / RATINGS_A_SECOND):
                if (await asyncio.wait([task], timeout=max(0, due - time.perf_counter())))[0]:
                    return
                await _timed(times, due, raters[place], "PUT", path, {"value": 1}, token)

        await asyncio.gather(task, *map(rate, range(RATERS)))

    alone, beside, joins = list[float](), list[float](), list[float]()
    for _ in range(BURSTS):
        await rate_during(asyncio.sleep(1), alone)
        joiners, now = [await Connection.open(port) for _ in range(JOINERS)], time.perf_counter()
        await rate_during(asyncio.gather(*(_timed(joins, now, each, *joining) for each in joiners)), beside)
        for each in joiners:
            each.close()
    for each in raters:
        each.close()
    before, during = (np.percentile(times, [50, 95]) for times in (alone, beside))
    slower = [f"{a:.1f} to {b:.1f} ms, {b / a:.1f} times" for a, b in zip(before, during, strict=True)]
    return [f"{max(joins):.0f} ms", *slower]


def _joining_row(backend: str) -> list[object]:
    with installation(backend) as settings:
        account = Account(settings)
        with Server(settings) as server:
            code = make_study(server.client, account, **LONGEST)
            return [backend, *run(asyncio.wait_for(_beside_joins(server.port, code), 120))]


def _row(backend: str) -> list[object]:
    template, workers = LESSONS[backend]
    with installation(backend) as settings:
        account = Account(settings)
        with Server(settings, "--workers", str(workers)) as server:
            code = make_study(server.client, account, template)
            figures = run(asyncio.wait_for(_lesson(server.port, code, account.headers), 180))
    return [backend, workers, template, *figures]


def main() -> None:
    print(
        f"{STUDENTS} students, one rating a second each for {SECONDS} s, a dashboard poll every {POLL_S} s.\n"
    )
    figures = ["All joined in", "Rating, median", "p99", "slowest", "Dashboard poll"]
    print_table(["Database", "Workers", "Study", *figures], map(_row, backends()))
    print(f"\n{RATINGS_A_SECOND} ratings a second, while {JOINERS} people join a study of 5,000 trials.\n")
    print_table(["Database", "All joined in", "Rating, median", "p95"], map(_joining_row, backends()))


if __name__ == "__main__":
    main()
