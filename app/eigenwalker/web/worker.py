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

_turn: RunVar[CapacityLimiter] = RunVar("worker_turn")


def _at_low_priority(job: Callable[[], T]) -> T:
    if sys.platform != "win32":
        os.nice(max(0, NICENESS - os.nice(0)))
    return job()


async def in_worker(job: Callable[[], T]) -> T:
    """The job and its result must be picklable."""
    turn = _turn.get(None) or CapacityLimiter(1)
    _turn.set(turn)
    if turn.statistics().tasks_waiting >= MAX_WAITING:
        raise UnavailableError("The server has too much work waiting; please try again in a moment.")
    async with turn:
        return await to_process.run_sync(_at_low_priority, job, cancellable=True)
