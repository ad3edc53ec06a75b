"""Work done between requests: clearing up, and summarising ratings before a page needs them."""

import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial

from fastapi.concurrency import run_in_threadpool

from eigenwalker.db.schema import now
from eigenwalker.db.scrubbing import scrub
from eigenwalker.errors import UnavailableError
from eigenwalker.sessions.operator import read_operator
from eigenwalker.sessions.store import delete_empty, delete_expired
from eigenwalker.sets.uploads import SILENT_FOR_TOO_LONG, remove_leftovers
from eigenwalker.traits.public import keep_warm
from eigenwalker.traits.summaries import refresh_in_batches
from eigenwalker.web.context import Site

logger = logging.getLogger(__name__)

REST_S = 2
# A session that is still being rated would have to be summarised again in a moment.
QUIET = timedelta(seconds=5)
CROWDS_EVERY_S = 30
SWEEP_EVERY_S = 3600

# Each chore, and the seconds between its runs.
Chores = dict[Callable[[], object], float]


def _quick_chores(site: Site) -> Chores:
    """In a thread of their own, so that a long chore cannot put them off."""
    return {partial(scrub, site.database): 0, partial(read_operator, site.database): 0}


def _long_chores(site: Site, stopping: threading.Event) -> Chores:
    database = site.database

    def summarise() -> None:
        for _ in refresh_in_batches(database, now() - QUIET):
            if stopping.is_set():
                return

    return {
        partial(delete_expired, database): SWEEP_EVERY_S,
        partial(delete_empty, database): SWEEP_EVERY_S,
        partial(remove_leftovers, database, site.settings): SILENT_FOR_TOO_LONG.total_seconds(),
        summarise: 0,
        partial(keep_warm, database): CROWDS_EVERY_S,
    }


def _keep_up(seconds_between: Chores, stopping: threading.Event) -> None:
    due = dict.fromkeys(seconds_between, 0.0)
    while not stopping.is_set():
        for chore, seconds in seconds_between.items():
            if time.monotonic() < due[chore] or stopping.is_set():
                continue
            due[chore] = time.monotonic() + seconds
            try:
                with suppress(UnavailableError):
                    chore()
            except Exception:
                logger.exception("Upkeep failed, and will be tried again.")
        stopping.wait(REST_S)


@asynccontextmanager
async def upkeep(site: Site) -> AsyncIterator[None]:
    stopping = threading.Event()
    read_operator(site.database)  # Before the first page.
    threads = [
        threading.Thread(target=_keep_up, args=(chores, stopping), daemon=True)
        for chores in (_quick_chores(site), _long_chores(site, stopping))
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            await run_in_threadpool(thread.join)
