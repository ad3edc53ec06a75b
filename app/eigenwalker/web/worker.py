"""Long computations run one at a time in a separate process, which yields the CPU to the server."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_process
from anyio.lowlevel import RunVar

from eigenwalker.errors import UnavailableError

MAX_WAITING = 32
NICENESS = 15

T = TypeVar("T")


class Turns:
    """Lets `at_once` jobs run and `MAX_WAITING` wait, and refuses any more."""

    def __init__(self, name: str, at_once: int = 1) -> None:
        self._limiter: RunVar[CapacityLimiter] = RunVar(name)  # A limiter belongs to one event loop.
        self._at_once = at_once

    def next(self) -> CapacityLimiter:
        limiter = self._limiter.get(None) or CapacityLimiter(self._at_once)
        self._limiter.set(limiter)
        if limiter.statistics().tasks_waiting >= MAX_WAITING:
            raise UnavailableError("The server has too much work waiting; please try again in a moment.")
        return limiter


_turns = Turns("worker")


def _at_low_priority(job: Callable[[], T]) -> T:
    if sys.platform != "win32":
        os.nice(max(0, NICENESS - os.nice(0)))
    return job()


async def in_worker(job: Callable[[], T]) -> T:
    """The job and its result must be picklable."""
    async with _turns.next():
        return await to_process.run_sync(_at_low_priority, job, cancellable=True)
