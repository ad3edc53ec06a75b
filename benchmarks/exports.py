"""A CSV of 1,000,000 ratings while visitors rate: `python -m benchmarks.exports [sqlite] [postgres]`.

Extra memory is the peak resident size of the server and its children, less their size before. It needs Linux.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.measuring import backends, installation, print_table
from eigenwalker.db.database import database_url
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.simulation import simulate_raters
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.visits import Visit

RATINGS, TRAITS = 1_000_000, 500
VISITORS, PAUSE_S, QUIET_S = 4, 0.02, 2
PANDAS_QUERY = """select r.*, attribute, low_label, high_label, trait_key, flipped, steps, c.condition,
set_id, study_id, age, sex, country from answers r join sessions s on s.id = r.session_id
join scales c on c.session_id = s.id and c.scale = r.scale where consent and not practice"""
PANDAS_SCRIPT = f"""
import resource, sys, pandas
pandas.read_sql({PANDAS_QUERY!r}, sys.argv[1]).to_csv(sys.argv[2], index=False)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""


def _resident_mb(pid: int) -> float:
    with suppress(OSError, IndexError):  # A process may end while it is being read.
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1000
        return own + sum(map(_resident_mb, children))
    return 0


def _rate(visit: Visit, stop: threading.Event) -> list[tuple[float, float]]:
    """When each rating was sent, and how long it took."""
    waits = []
    for trial, value in zip(cycle(range(20)), cycle([1, 2, 3, 4, 5, 6, 3])):
        if stop.wait(PAUSE_S):
            break
        start = time.perf_counter()
        visit.put(trial, value).raise_for_status()
        waits.append((start, time.perf_counter() - start))
    return waits


def _download(server: Server, headers: dict[str, str]) -> float:
    with server.client.stream("GET", "/api/v1/research/exports/ratings", headers=headers) as reply:
        n_lines = sum(chunk.count(b"\n") for chunk in reply.raise_for_status().iter_bytes())
    if n_lines <= RATINGS:
        raise RuntimeError(f"The export has only {n_lines:,} lines.")
    return time.perf_counter()


def _ours(settings: Settings) -> list[str]:
    headers, stop = Account(settings).headers, threading.Event()
    with Server(settings) as server, ThreadPoolExecutor(VISITORS + 1) as threads:
        visitors = [threads.submit(_rate, Visit(server.client, consent=True), stop) for _ in range(VISITORS)]
        try:
            time.sleep(QUIET_S)
            before = peak = _resident_mb(server.process.pid)
            start = time.perf_counter()
            download = threads.submit(_download, server, headers)
            while not download.done():
                peak = max(peak, _resident_mb(server.process.pid))
                time.sleep(0.1)
        finally:
            stop.set()
        sent, waits = np.transpose([wait for visitor in visitors for wait in visitor.result()])
        quiet, busy = (1000 * np.percentile(waits[part], 99) for part in (sent < start, sent >= start))
        return [f"{download.result() - start:.1f}", f"{peak - before:.0f}", f"{quiet:.0f}", f"{busy:.0f}"]


def _pandas(settings: Settings) -> list[str]:
    url = database_url(settings).render_as_string(hide_password=False)
    start = time.perf_counter()
    command = [sys.executable, "-c", PANDAS_SCRIPT, url, str(settings.data_dir / "pandas.csv")]
    peak = float(subprocess.run(command, capture_output=True, check=True).stdout)
    return [f"{time.perf_counter() - start:.1f}", f"{peak:.0f}", "", ""]


def _rows() -> Iterator[list[str]]:
    for backend in backends(sys.argv[1:]):
        with installation(backend) as settings:
            with open_installation(settings) as database:
                simulate_raters(database, RATINGS, TRAITS)
            yield [f"{backend}, over HTTP while {VISITORS} clients rate", *_ours(settings)]
            if backend == "SQLite":
                yield [f"{backend}, pandas `read_sql` and `to_csv`, alone", *_pandas(settings)]


def main() -> None:
    figures = ["Seconds", "Extra MB", "A rating's p99 before, ms", "Meanwhile, ms"]
    print_table([f"{RATINGS:,} simulated ratings", *figures], _rows())


if __name__ == "__main__":
    main()
