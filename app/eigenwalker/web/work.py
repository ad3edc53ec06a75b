"""Costly requests: the lanes that they take turns in, and their jobs."""

import asyncio
import pickle
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import IO, TypeVar

from anyio import CancelScope
from fastapi import Request, params
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from eigenwalker.jobs import Job, Lane, write_pickle
from eigenwalker.web.context import site_of

T = TypeVar("T")

# Work of milliseconds, which stays in the server. A lecture hall asks for it at once, from one address.
STARTS = Lane(2, waiting=2000)  # More at once would join a class sooner, but hold up everyone's ratings.
AXES = Lane(1, waiting=2000)
BROWSING = Lane(1, waiting=2000)
PASSWORDS = Lane(1)
# Work for processes.
QUICK_RENDERS = Lane(2)
LONG_RENDERS = Lane(2)
ANALYSES = Lane(3)
EXPORTS = Lane(3)


def _client(request: Request, lane: Lane) -> str:
    """Researchers often share an address, and their credentials have been checked. Anyone else's have not."""
    if lane in (ANALYSES, EXPORTS):
        return request.headers.get("authorization") or request.headers.get("cookie", "")
    return site_of(request).rate_limits.caller(request)


def in_turn(lane: Lane) -> params.Depends:
    """For a route's `dependencies`. However many ask, it takes only so much memory and so many threads."""

    async def wait(request: Request) -> AsyncIterator[None]:
        async with site_of(request).jobs.turn(lane, _client(request, lane)):
            yield

    return params.Depends(wait, scope="function")


async def in_thread(request: Request, work: Callable[[], T], lane: Lane) -> T:
    """For a route of which only a part takes a turn."""
    async with site_of(request).jobs.turn(lane, _client(request, lane)):
        return await run_in_threadpool(work)


async def run_job(request: Request, job: Job, lane: Lane = ANALYSES) -> IO[bytes]:
    """The file that the job writes. Waiting or running, it stops as soon as the client has left."""
    with CancelScope() as wanted:

        async def watch() -> None:
            with suppress(HTTPException):  # A body past the limit.
                while (await request.receive())["type"] != "http.disconnect":
                    pass
            wanted.cancel()

        watching = asyncio.create_task(watch())
        try:
            return await site_of(request).jobs.run(lane, _client(request, lane), job)
        finally:
            watching.cancel()
    raise ClientDisconnect


async def compute(request: Request, analysis: Callable[[], T]) -> T:
    """What a researcher's analysis returns, as a job."""
    with await run_job(request, partial(write_pickle, analysis)) as file:
        result: T = pickle.load(file)
    return result
