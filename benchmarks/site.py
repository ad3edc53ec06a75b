"""Whole visits and every page, export and command, on an empty database and on a large simulated one."""

import re
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import orjson

from benchmarks import saving
from benchmarks.measuring import backends, installation, milliseconds, print_table, seconds
from eigenwalker.db.facts import set_fact
from eigenwalker.installation import open_installation
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sets.store import VISITOR_SET
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.planted import simulated_set
from eigenwalker.traits.simulation import simulate_raters
from tests.support import command
from tests.support.load import Connection, bearer, run, saturate
from tests.support.recordings import write_recording
from tests.support.researchers import Account
from tests.support.server import Server, environment
from tests.support.visits import MOOD, Visit

N_RATINGS, N_TRAITS, N_WALKERS, N_PUBLISHED = 1_000_000, 500, 1000, 10
REPEATS = 7
VALUES = [1 + trial % 6 for trial in range(MIN_WALKERS)]
EXPORTS = ("ratings", "sessions", "traits", "traits-wide", "reliability", "axes", "walkers", "dataset")
GZIP = {"Accept-Encoding": "gzip"}
Rows = Iterator[tuple[str, str]]


def _fill(settings: Settings) -> None:
    walker_set = simulated_set(N_WALKERS)
    with open_installation(settings) as database:
        simulate_raters(database, N_RATINGS, N_TRAITS, walker_set)
        with database.write() as connection:
            set_fact(connection, VISITOR_SET, walker_set.digest)
        atlas = Atlas(database, None)
        for trait in atlas.traits()[:N_PUBLISHED]:
            atlas.edit.publish(trait.id)


def _memory(server: Server, kind: str) -> str:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return f"{int(re.findall(rf'{kind}:[^0-9]+([0-9]+)', status)[0]) * 1024 / 1e6:.0f} MB"


async def _whole_visit(connection: Connection, _: int) -> None:
    session = (await connection.request("POST", "/api/v1/sessions", MOOD)).json()
    path, headers = f"/api/v1/sessions/{session['id']}", bearer(session["token"])
    for number, (trial, value) in enumerate(zip(session["trials"], VALUES, strict=False)):
        await connection.request("GET", session["clips"].replace("{walker}", trial["walker"]), None, GZIP)
        await connection.request("PUT", f"{path}/ratings/{number}", {"value": value}, headers)
    await connection.request("GET", f"{path}/axis", None, GZIP)


def _fetch(server: Server, path: str, headers: dict[str, str]) -> None:
    server.client.get(path, headers=headers, timeout=600).raise_for_status()


def _pages(server: Server, pages: dict[str, str], headers: dict[str, str]) -> Rows:
    for label, path in pages.items():
        first, *later = (milliseconds(partial(_fetch, server, path, headers)) for _ in range(1 + REPEATS))
        yield label, f"{statistics.median(later):,.0f} ({first:,.0f}) ms"


def _served(server: Server, account: dict[str, str]) -> Rows:
    visit = Visit(server.client, consent=True).rate(VALUES)
    public = {f"`{path}`": path for path in ("/", "/about", "/explore", "/gallery", "/join", "/lab")}
    own = {"Rating page": f"/rate/{visit.id}", "Session": visit.path, "Result page": f"/result/{visit.id}"}
    own |= {
        f"Session's `{name}`": f"{visit.path}/{name}"
        for name in ("axis", "crowd", "axis/render", "ratings.csv")
    }
    yield from _pages(server, public | own, visit.headers)

    run(saturate(server.port, _whole_visit, 2))
    yield (
        "Whole visits a second",
        f"{run(saturate(server.port, _whole_visit, saving.SECONDS)).per_second:.0f}",
    )
    rated = run(saving.rate(server.port, run(saving.start_visits(server.port, 1000))))
    yield "Saved ratings a second", f"{rated.per_second:,.0f}"
    yield "Server's memory after the visitors", _memory(server, "VmRSS")

    created = command.run(
        "studies", "create", "--template", "mood", "--json", env=environment(server.settings)
    )
    code = orjson.loads(created.stdout)["code"]
    trait = server.client.get("/api/v1/research/traits", headers=account).json()["traits"][0]["id"]
    paths = ("", "/studies", "/atlas", "/factors", "/exports", "/sets")
    research = {f"`/research{path}`": f"/research{path}" for path in paths}
    research |= {"The largest trait": f"/research/atlas/{trait}", "A dashboard": f"/research/studies/{code}"}
    yield from _pages(server, research, account)
    for table in EXPORTS:
        taken = seconds(partial(_fetch, server, f"/api/v1/research/exports/{table}", account))
        yield f"Download of `{table}`", f"{taken:.1f} s"
    yield "Server's peak memory after all of this", _memory(server, "VmHWM")


def _commands(settings: Settings, folder: Path) -> Rows:
    def succeed(line: str, installation: Settings) -> None:
        command.run(*line.format(folder).split(), env=environment(installation)).check_returncode()

    write_recording(folder / "walk.c3d")
    for line in (
        "fit {}/walk.c3d",
        "render --walker cmu-2 -o {}/walker.gif",
        "observer simulate --stimulus walker",
        "studies create --template sex",
        "sets list",
        "traits list",
        "analyse reliability",
        "export ratings -o {}/ratings.csv",
        "export traits -o {}/traits.csv",
        "backup {}/backup",
    ):
        yield (
            f"`eigenwalker {line.replace('{}/', '')}`",
            f"{seconds(partial(succeed, line, settings)):.1f} s",
        )
    elsewhere = Settings(data_dir=folder / "restored", database_url="")
    yield (
        "`eigenwalker restore backup`",
        f"{seconds(partial(succeed, 'restore {}/backup', elsewhere)):.1f} s",
    )


def _measure(backend: str, *, large: bool) -> dict[str, str]:
    with installation(backend) as settings:
        if large:
            _fill(settings)
        account = Account(settings).headers
        start = time.perf_counter()
        with Server(settings) as server:
            rows = {"Server ready": f"{time.perf_counter() - start:.1f} s"} | dict(_served(server, account))
        return rows | dict(_commands(settings, settings.data_dir))


def main() -> None:
    """With the argument `postgres`, measures on Postgres in place of SQLite."""
    backend = backends(sys.argv[1:])[0]
    empty, large = _measure(backend, large=False), _measure(backend, large=True)
    print_table(
        [backend, "Empty", f"{N_RATINGS:,} ratings, {N_WALKERS:,} walkers"],
        ([label, empty[label], large[label]] for label in empty),
    )


if __name__ == "__main__":
    main()
