"""The atlas and the public pages with 1,000,000 ratings on 500 traits: `python -m benchmarks.atlas`.

A simulated visitor rates the largest trait before every request, so no request finds the data as it was.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.rating import ratings, scales
from eigenwalker.sets.store import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.simulation import simulate_raters
from tests.support.databases import Postgres, postgres_programs
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.visits import Visit

LARGE, SMALL, TRAITS, PUBLISHED, REPEATS = 1_000_000, 50_000, 500, 30, 7
FILTERS = "?exclude=too_fast&exclude=unfinished&min_age=20&since=2020-01-01"
Timings = dict[str, tuple[float, float]]


def _pages(trait: str, visit: Visit) -> dict[str, str]:
    largest = f"/research/atlas/{trait}"
    return {
        "Atlas, all traits": "/research/atlas",
        "Atlas, filtered": f"/research/atlas{FILTERS}",
        "Largest trait": largest,
        "Largest trait, filtered": largest + FILTERS,
        "Largest trait, two groups": f"{largest}/compare",
        "Largest trait, edit page": f"{largest}/edit",
        "Gallery": "/gallery",
        "Explorer": "/explore",
        "You and the crowd": f"{visit.path}/crowd",
    }


def _time(work: Callable[[], object], before: Callable[[int], object]) -> tuple[float, float]:
    """The median and the slowest, in milliseconds."""
    times = []
    for repeat in range(REPEATS):
        before(repeat)
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return median(times), max(times)


def _raw_rows(database: Database, trait: str) -> None:
    """What any page without summaries would have to do first."""
    of_trait = select(*ratings.c["session_id", "walker", "value"], scales.c.flipped).join_from(
        scales, ratings, (ratings.c.session_id == scales.c.session_id) & (ratings.c.scale == scales.c.scale)
    )
    with database.read() as connection:
        connection.execute(of_trait.where(scales.c.trait_key == trait)).all()


def measure(settings: Settings, n_ratings: int) -> Timings:
    with open_installation(settings) as database:
        simulate_raters(database, n_ratings, TRAITS)
        atlas = Atlas(database, None)
        traits = atlas.traits()
        for trait in traits[:PUBLISHED]:
            atlas.edit.publish(trait.id)
        raw = _time(lambda: _raw_rows(database, traits[0].id), lambda _: None)
    headers = Account(settings).headers
    with Server(settings) as server:
        visit = Visit(server.client, consent=True).rate([1, 2, 3, 4, 5] * 4)
        server.client.get("/gallery").raise_for_status()

        def load(path: str) -> tuple[float, float]:
            return _time(
                lambda: server.client.get(path, headers=headers).raise_for_status(),
                lambda repeat: visit.put(0, 1 + repeat % 6),
            )

        timings = {name: load(path) for name, path in _pages(traits[0].id, visit).items()}
    return timings | {"For comparison: only fetching the largest trait's raw ratings": raw}


def _runs(folder: Path, backends: list[str]) -> Iterator[tuple[str, Timings]]:
    if "sqlite" in backends:
        for n_ratings in (SMALL, LARGE):
            yield (
                f"SQLite, {n_ratings:,}",
                measure(Settings(data_dir=folder / str(n_ratings), database_url=""), n_ratings),
            )
    if "postgres" in backends and postgres_programs():
        with closing(Postgres(durable=True)) as postgres:
            yield (
                f"Postgres, {LARGE:,}",
                measure(Settings(data_dir=folder, database_url=postgres.new_database()), LARGE),
            )


def main() -> None:
    with TemporaryDirectory() as folder:
        runs = dict(_runs(Path(folder), sys.argv[1:] or ["sqlite", "postgres"]))
    print(f"Milliseconds over HTTP: the median of {REPEATS} and, in brackets, the slowest.\n")
    print(f"| Simulated ratings on {TRAITS} traits | {' | '.join(runs)} |\n| --- |{' ---: |' * len(runs)}")
    for name in next(iter(runs.values())):
        cells = ("{:.0f} ({:.0f})".format(*timings[name]) for timings in runs.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
