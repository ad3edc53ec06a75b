"""The durable writer: requests that arrive together share one commit, and are answered only after it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import Connection

from eigenwalker.db.database import UNAVAILABLE, Database
from eigenwalker.errors import EigenwalkerError, UnavailableError

Submitted = TypeVar("Submitted")
Written = TypeVar("Written")
# Writes many items in one transaction. An error in an item's place refuses that item alone.
BatchWrite = Callable[[Connection, Sequence[Submitted]], Sequence[Written | EigenwalkerError]]

MAX_BATCH = 500
MAX_WAITING = 20_000


class Writer:
    """Use from one event loop. Items for the same function are written in their order of arrival."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # A thread of its own, so that slow pages in the shared pool cannot hold up ratings.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._waiting: dict[BatchWrite[Any, Any], list[tuple[Any, asyncio.Future[Any]]]] = {}
        self._draining: asyncio.Task[None] | None = None

    async def submit(self, write: BatchWrite[Submitted, Written], item: Submitted) -> Written:
        queue = self._waiting.setdefault(write, [])
        if len(queue) >= MAX_WAITING:
            raise UnavailableError(UNAVAILABLE)
        answer: asyncio.Future[Written] = asyncio.get_running_loop().create_future()
        queue.append((item, answer))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return await answer

    async def close(self) -> None:
        if self._draining is not None:
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            write = next(iter(self._waiting))
            queue = self._waiting.pop(write)
            batch, rest = queue[:MAX_BATCH], queue[MAX_BATCH:]
            if rest:
                self._waiting[write] = rest
            results = await loop.run_in_executor(
                self._thread, self._commit, write, [item for item, _ in batch]
            )
            for (_, answer), result in zip(batch, results, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)
        self._draining = None

    def _commit(self, write: BatchWrite[Any, Any], items: list[Any]) -> Sequence[Any]:
        try:
            with self._database.write() as connection:
                return write(connection, items)
        except UnavailableError as error:
            return [UnavailableError(*error.args) for _ in items]
        except Exception as error:
            if len(items) == 1:
                return [error]
            # One bad item must not fail its neighbours.
            return [self._commit(write, [item])[0] for item in items]
