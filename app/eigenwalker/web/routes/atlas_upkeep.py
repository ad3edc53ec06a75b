"""Work done between requests, so that no page finds a backlog of new ratings to summarise."""

import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import APIRouter, FastAPI
from fastapi.concurrency import run_in_threadpool

from eigenwalker.db.database import Database
from eigenwalker.errors import UnavailableError
from eigenwalker.traits.public import keep_warm
from eigenwalker.traits.summaries import refresh

logger = logging.getLogger(__name__)

SUMMARISE_EVERY_S = 2
CROWDS_EVERY_S = 30


def _keep_up(database: Database, stopping: threading.Event) -> None:
    crowds_due = 0.0
    while not stopping.is_set():
        caught_up = True
        try:
            # One batch at a time, so that the server can stop in between.
            with suppress(UnavailableError):
                caught_up = refresh(database, newest_only=True)
                if caught_up and time.monotonic() >= crowds_due:
                    crowds_due = time.monotonic() + CROWDS_EVERY_S
                    keep_warm(database)
        except Exception:
            logger.exception("Summarising ratings failed, and will be tried again.")
        if caught_up:
            stopping.wait(SUMMARISE_EVERY_S)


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
