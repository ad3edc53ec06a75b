"""The one way to run long work: in fair turns, and in a process that can be stopped at any moment.

In a thread, the work would hold the interpreter's lock against people who are rating, and could not be
stopped. A worker process ends when its pipe from the server closes, and the files on both sides have no name,
so nothing outlives a server, however it ends.
"""

import asyncio
import logging.config
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import IO

from eigenwalker.errors import EigenwalkerError, UnavailableError
from eigenwalker.i18n import _
from eigenwalker.logs import LOG_CONFIG

# Writes its result into a file. It must be picklable.
Job = Callable[[IO[bytes]], object]

NICENESS = 15
# How many clients' full shares a lane lets wait.
WAITING_SHARES = 4
# A worker is kept for its lane's next job, which saves the imports. After a long job it ends instead,
# which gives the memory back.
LONG_JOB_S = 5
IDLE_S = 300
CHUNK_BYTES = 1 << 18
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
BUSY = _("The server has too much work waiting; please try again in a moment.")
STOPPED = _("The work stopped early; the server may be short of memory or disk.")


@dataclass(frozen=True, eq=False)
class Lane:
    """Work of one kind. One client may take all but one of the places `at_once`, and have `waiting` wait."""

    at_once: int
    waiting: int = 32


class _Line:
    """Who is running and waiting in a lane. The client whose last turn is longest ago goes next."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Event]] = {}

    @asynccontextmanager
    async def turn(self, client: str) -> AsyncIterator[None]:
        own, everyone = len(self._waiting.get(client, ())), sum(map(len, self._waiting.values()))
        if own >= self._lane.waiting or everyone >= WAITING_SHARES * self._lane.waiting:
            raise UnavailableError(BUSY)
        self._waiting.setdefault(client, deque()).append(called := asyncio.Event())
        try:
            self._call_next()
            await called.wait()
            yield
        finally:
            if called.is_set():
                self._running -= Counter([client])
            else:
                self._waiting[client].remove(called)
            self._send_to_back(client)
            self._call_next()

    def _call_next(self) -> None:
        share = max(self._lane.at_once - 1, 1)
        client = next((each for each in self._waiting if self._running[each] < share), None)
        if client is not None and self._running.total() < self._lane.at_once:
            self._running[client] += 1
            self._waiting[client].popleft().set()
            self._send_to_back(client)

    def _send_to_back(self, client: str) -> None:
        if turns := self._waiting.pop(client, None):
            self._waiting[client] = turns


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD
        )

    def run(self, job: Job, file: IO[bytes]) -> Exception | None:
        """Blocks until the file holds the result, or returns what the job raised."""
        jobs, replies = self.process.stdin, self.process.stdout
        assert jobs and replies
        try:
            pickle.dump(pickle.dumps(job), jobs)
            jobs.flush()
            while isinstance(reply := pickle.load(replies), bytes):
                file.write(reply)
            file.seek(0)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise UnavailableError(STOPPED) from None
        return reply if isinstance(reply, Exception) else None

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


class Jobs:
    """A server's turns and workers. Use from one event loop. A `client` is any text that stands for one."""

    def __init__(self) -> None:
        self._lines: dict[Lane, _Line] = {}
        self._idle: dict[Lane, tuple[_Worker, asyncio.TimerHandle]] = {}
        # Each waits on a worker's pipe, which works in every event loop; Windows's may not start processes.
        self._threads = ThreadPoolExecutor(32, thread_name_prefix="job")

    def turn(self, lane: Lane, client: str) -> AbstractAsyncContextManager[None]:
        """For brief work that stays in the server. Refuses when too many wait."""
        return self._lines.setdefault(lane, _Line(lane)).turn(client)

    async def run(self, lane: Lane, client: str, job: Job) -> IO[bytes]:
        """The file that the job wrote, for the caller to close. Cancelling this stops the job."""
        async with self.turn(lane, client):
            worker, began = self._take(lane) or _Worker(), time.monotonic()
            with ExitStack() as unless_done:
                file = unless_done.enter_context(tempfile.TemporaryFile())
                try:
                    failure = await asyncio.wrap_future(self._threads.submit(worker.run, job, file))
                except BaseException:
                    self._end(worker)
                    raise
                self._end(self._take(lane))
                if time.monotonic() - began > LONG_JOB_S:
                    self._end(worker)
                else:
                    timer = asyncio.get_running_loop().call_later(IDLE_S, lambda: self._end(self._take(lane)))
                    self._idle[lane] = worker, timer
                if failure:
                    raise failure
                unless_done.pop_all()
            return file

    def close(self) -> None:
        for lane in list(self._idle):
            if worker := self._take(lane):
                worker.close()
        self._threads.shutdown(wait=False)

    def _take(self, lane: Lane) -> _Worker | None:
        if lane not in self._idle:
            return None
        worker, timer = self._idle.pop(lane)
        timer.cancel()
        if worker.process.poll() is None:
            return worker
        worker.close()
        return None

    def _end(self, worker: _Worker | None) -> None:
        if worker:
            worker.process.kill()
            threading.Thread(target=worker.close).start()


def _work() -> None:
    """The worker process. It replies to each job with the file in pieces, then None or what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the server decides.
    logging.config.dictConfig(LOG_CONFIG)
    if sys.platform != "win32":
        os.nice(max(0, NICENESS - os.nice(0)))
    # No library may read from or print into the pipes.
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    received: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                received.put(pickle.load(jobs))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_attempt(received.get(), replies), replies)
            replies.flush()


def _attempt(job: bytes, replies: IO[bytes]) -> Exception | None:
    try:
        with tempfile.TemporaryFile() as file:
            pickle.loads(job)(file)
            file.seek(0)
            while chunk := file.read(CHUNK_BYTES):
                pickle.dump(chunk, replies)
    except EigenwalkerError as refusal:
        return refusal
    except Exception as error:
        logging.exception("A job failed.")
        return UnavailableError(STOPPED) if isinstance(error, OSError | MemoryError) else RuntimeError()
    return None


def write_bytes(make: Callable[[], bytes], file: IO[bytes]) -> None:
    """With `partial`, a job of a function that returns a file's content."""
    file.write(make())


def write_pickle(make: Callable[[], object], file: IO[bytes]) -> None:
    pickle.dump(make(), file)


if __name__ == "__main__":
    _work()
