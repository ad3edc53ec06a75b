"""Work done between requests, so that no page finds a backlog of new ratings to summarise."""

import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from fastapi import APIRouter, FastAPI
from fastapi.concurrency import run_in_threadpool

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now
from eigenwalker.errors import UnavailableError
from eigenwalker.traits.public import keep_warm
from eigenwalker.traits.summaries import refresh_in_batches

logger = logging.getLogger(__name__)

REST_S = 2
# A session that is still being rated would have to be summarised again in a moment.
QUIET = timedelta(seconds=5)
CROWDS_EVERY_S = 30


def _keep_up(database: Database, stopping: threading.Event) -> None:
    crowds_due = 0.0
    while not stopping.is_set():
        try:
            with suppress(UnavailableError):
                if any(stopping.is_set() for _ in refresh_in_batches(database, now() - QUIET)):
                    return
                if time.monotonic() >= crowds_due:
                    crowds_due = time.monotonic() + CROWDS_EVERY_S
                    keep_warm(database)
        except Exception:
            logger.exception("Summarising ratings failed, and will be tried again.")
        stopping.wait(REST_S)


@asynccontextmanager
async def _upkeep(app: FastAPI) -> AsyncIterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(target=_keep_up, args=(app.state.site.database, stopping), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        await run_in_threadpool(thread.join)


router = APIRouter(lifespan=_upkeep)
