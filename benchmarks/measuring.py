"""What benchmarks share: a stopwatch, throwaway installations and Markdown tables."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from eigenwalker.settings import Settings
from tests.support.databases import Postgres, postgres_programs


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """By the wall clock; of several runs, the fastest."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def milliseconds(work: Callable[[], object], repeats: int = 1) -> float:
    return 1000 * seconds(work, repeats)


def backends(wanted: Sequence[str] = ()) -> list[str]:
    """Those wanted of SQLite and Postgres, in any letter case and by default both, that are installed."""
    installed = ["SQLite", "Postgres"] if postgres_programs() else ["SQLite"]
    return [name for name in installed if not wanted or name.lower() in map(str.lower, wanted)]


@contextmanager
def installation(backend: str = "SQLite") -> Iterator[Settings]:
    """An empty one. Whatever database the environment names, no simulated rating can reach it."""
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(TemporaryDirectory())), ""
        if backend == "Postgres":
            url = stack.enter_context(closing(Postgres(durable=True))).new_database()
        yield Settings(data_dir=folder, database_url=url, root_path="")


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Each row appears as soon as it is measured."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
