"""The atlas and the public pages with 1,000,000 ratings on 500 traits: `python -m benchmarks.atlas`.

A simulated visitor rates the largest trait before every request, so no request finds the data as it was.
"""

import sys
from collections.abc import Callable, Iterator
from statistics import median

from sqlalchemy import select

from benchmarks.measuring import backends, installation, milliseconds, print_table
from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import answers, scales
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.simulation import simulate_raters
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
        times.append(milliseconds(work))
    return median(times), max(times)


def _raw_rows(database: Database, trait: str) -> None:
    """What any page without summaries would have to do first."""
    of_trait = select(*answers.c["session_id", "walker", "value"], scales.c.flipped).join_from(
        scales, answers, (answers.c.session_id == scales.c.session_id) & (answers.c.scale == scales.c.scale)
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


def _runs() -> Iterator[tuple[str, Timings]]:
    for backend in backends(sys.argv[1:]):
        for n_ratings in (SMALL, LARGE) if backend == "SQLite" else (LARGE,):
            with installation(backend) as settings:
                yield f"{backend}, {n_ratings:,}", measure(settings, n_ratings)


def main() -> None:
    runs = dict(_runs())
    print(f"Milliseconds over HTTP: the median of {REPEATS} and, in brackets, the slowest.\n")
    rows = (
        [name, *("{:.0f} ({:.0f})".format(*timings[name]) for timings in runs.values())]
        for name in next(iter(runs.values()))
    )
    print_table([f"Simulated ratings on {TRAITS} traits", *runs], rows)


if __name__ == "__main__":
    main()
