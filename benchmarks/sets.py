"""How fast recordings become a set. Run as `python -m benchmarks.sets`."""

import statistics
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measuring import installation, print_table
from eigenwalker.settings import Settings
from tests.support.command import run
from tests.support.recordings import write_recording
from tests.support.researchers import Account
from tests.support.server import Server, environment
from tests.support.visits import Visit

N_RECORDINGS = 140
TARGET_S = 30
FORMATS = (".c3d", ".bvh", ".trc")
UPLOADS = "/research/set-uploads"


def write_lab(folder: Path) -> None:
    """Walks of 6 s at 120 Hz, in three formats by turns, each a person of their own."""
    for index in range(N_RECORDINGS):
        path = folder / f"{index}{FORMATS[index % len(FORMATS)]}"
        write_recording(path, walker=index % 40, seconds=6, rate=120, tempo=1 + index // 40 / 20)


def build_seconds(folder: Path, settings: Settings, name: str, *options: str) -> float:
    start = time.perf_counter()
    done = run("sets", "build", folder, "--name", name, *options, env=environment(settings))
    assert f"{N_RECORDINGS} walkers" in done.stdout, done.stderr
    return time.perf_counter() - start


def rating_times(visit: Visit, until: Callable[[int], bool]) -> list[float]:
    """Milliseconds for each rating of a visitor who gives 50 a second."""
    times: list[float] = []
    while not until(len(times)):
        start = time.perf_counter()
        visit.put(0, 1 + len(times) % 6).raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.02)
    return times


def upload(folder: Path, settings: Settings) -> tuple[float, list[float], list[float]]:
    """Seconds from sending a zip to the finished set, and a visitor's times before and meanwhile."""
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    with Server(settings) as server:
        client, headers, visit = server.client, Account(settings).headers, Visit(server.client)
        idle = rating_times(visit, lambda count: count == 150)

        def is_built(count: int) -> bool:
            if count % 5:
                return False
            state = client.get(UPLOADS, headers=headers).json()["uploads"][0]["state"]
            assert state != "failed"
            return bool(state == "done")

        start = time.perf_counter()
        content = folder.with_suffix(".zip").read_bytes()
        client.post(UPLOADS, params={"name": "Upload"}, content=content, headers=headers).raise_for_status()
        busy = rating_times(visit, is_built)
        return time.perf_counter() - start, idle, busy


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, installation() as settings:
        folder = Path(scratch, "lab")
        write_lab(folder)
        seconds = {
            "`sets build`, with its report": build_seconds(folder, settings, "All cores"),
            "`sets build --jobs 1`": build_seconds(folder, settings, "One core", "--jobs", "1"),
        }
        seconds["A zip upload"], idle, busy = upload(folder, settings)
    print_table(
        [f"{N_RECORDINGS} recordings to a set", "Time", f"Share of {TARGET_S} s"],
        ([label, f"{taken:.1f} s", f"{taken / TARGET_S:.0%}"] for label, taken in seconds.items()),
    )
    rows = (
        [label, f"{statistics.median(times):.1f} ms", f"{statistics.quantiles(times, n=20)[-1]:.1f} ms"]
        for label, times in (("Idle server", idle), ("While the zip is fitted", busy))
    )
    print_table(["Saving a rating", "Median", "95th percentile"], rows)


if __name__ == "__main__":
    main()
