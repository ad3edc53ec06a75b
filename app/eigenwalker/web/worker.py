"""Long computations take turns in separate processes, which yield the CPU to the server."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from anyio import BrokenWorkerProcess, CancelScope, CapacityLimiter, to_process, to_thread
from anyio.lowlevel import RunVar
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from eigenwalker.errors import UnavailableError

MAX_WAITING = 32
# For jobs of milliseconds, which a lecture hall asks for at once.
MAX_WAITING_BRIEFLY = 2000
NICENESS = 15

P = ParamSpec("P")
T = TypeVar("T")


class Turns:
    """Lets `at_once` jobs run and `waiting` wait, and refuses any more."""

    def __init__(self, name: str, at_once: int = 1, waiting: int = MAX_WAITING) -> None:
        self._limiter: RunVar[CapacityLimiter] = RunVar(name)  # A limiter belongs to one event loop.
        self._at_once = at_once
        self._waiting = waiting

    def next(self) -> CapacityLimiter:
        limiter = self._limiter.get(None) or CapacityLimiter(self._at_once)
        self._limiter.set(limiter)
        if limiter.statistics().tasks_waiting >= self._waiting:
            raise UnavailableError("The server has too much work waiting; please try again in a moment.")
        return limiter

    async def in_thread(self, job: Callable[[], T]) -> T:
        """However many are wanted, these jobs hold only so much memory, and so many of the shared threads."""
        return await to_thread.run_sync(job, limiter=self.next())

    def endpoint(self, function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
        """Makes a `def` route take these turns."""

        @wraps(function)
        async def in_turn(*arguments: P.args, **named: P.kwargs) -> T:
            return await self.in_thread(partial(function, *arguments, **named))

        return in_turn


_analyses = Turns("analyses")


def _at_low_priority(job: Callable[[], T]) -> T:
    if sys.platform != "win32":
        os.nice(max(0, NICENESS - os.nice(0)))
    return job()


async def in_worker(job: Callable[[], T], turns: Turns = _analyses) -> T:
    """The job and its result must be picklable."""
    async with turns.next():
        try:
            return await to_process.run_sync(_at_low_priority, job, cancellable=True)
        except BrokenWorkerProcess:
            raise UnavailableError("The work stopped early; the server may be short of memory.") from None


def save_result(job: Callable[[], bytes], path: Path) -> None:
    """A job for `in_worker` whose result is too large to pass through the server's memory."""
    path.write_bytes(job())


async def while_wanted(request: Request, work: Awaitable[T]) -> T:
    """Cancels the work, waiting or running, as soon as the client of a request without a body has left."""
    with CancelScope() as wanted:

        async def watch() -> None:
            with suppress(HTTPException):  # A body past the limit.
                while (await request.receive())["type"] != "http.disconnect":
                    pass
            wanted.cancel()

        watching = asyncio.create_task(watch())
        try:
            return await work
        finally:
            watching.cancel()
    raise ClientDisconnect
