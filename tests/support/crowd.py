"""Visitors who keep rating through a fault, retrying as the browser's outbox does."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from tests.support.visits import Visit


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)


class Crowd:
    """On leaving, checks that the server holds exactly what it acknowledged."""

    def __init__(self, server, visitors=6):
        self.visits = [Visit(server.client, consent=True) for _ in range(visitors)]
        self.acknowledged = {visit.id: {} for visit in self.visits}
        self.statuses = Counter()
        self._stop, self._abandon = threading.Event(), threading.Event()
        self._threads = ThreadPoolExecutor(visitors)

    def _rate(self, visit):
        for number in count():
            # Each round over the trials gives new values, so a lost replacement shows too.
            turn, trial = divmod(number, len(visit.trials))
            value = 1 + (turn + trial) % 6
            while not self._saved(visit, trial, value):
                if self._abandon.wait(0.05):
                    return
            self.acknowledged[visit.id][trial] = value
            if self._stop.wait(0.01):
                return

    def _saved(self, visit, trial, value):
        try:
            status = visit.put(trial, value).status_code
        except httpx.TransportError:
            status = "unreachable"
        self.statuses[status] += 1
        return status == 204

    def wait_for(self, status, more=30):
        target = self.statuses[status] + more
        wait_for(lambda: self.statuses[status] >= target)

    def __enter__(self):
        self._running = [self._threads.submit(self._rate, visit) for visit in self.visits]
        self.wait_for(204)
        return self

    def __exit__(self, failure, *_):
        try:
            if failure is None:
                self.wait_for(204)
                self._stop.set()
                for thread in self._running:
                    thread.result(timeout=90)
        finally:
            self._stop.set()
            self._abandon.set()
            self._threads.shutdown()
        if failure is None:
            assert set(self.statuses) <= {204, 503, "unreachable"}
            assert {visit.id: visit.stored() for visit in self.visits} == self.acknowledged
