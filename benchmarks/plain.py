"""What is written in an unusual way, against the plain way. The memory needs Linux."""

import io
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.exports import PANDAS_QUERY
from benchmarks.measuring import installation, print_table
from eigenwalker.exports.pooled.export import Export
from eigenwalker.exports.pooled.ratings import ratings_table
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.tabular.text_formats import write_csv
from eigenwalker.traits.planted import simulated_set
from eigenwalker.traits.pool import open_pool
from eigenwalker.traits.simulation import simulate_raters
from tests.support.researchers import Account
from tests.support.server import Server

RATINGS, TRAITS, WALKERS = 36_000, 8, 1000
SERVE = "from eigenwalker.cli.main import main; main()"
WITHOUT_MALLOPT = "from eigenwalker.web import threads; threads.HEAP_SETTINGS.clear(); "


def _cpu_s(write: Callable[[io.BytesIO], object]) -> float:
    start = time.process_time()
    write(io.BytesIO())
    return time.process_time() - start


def _resident_mb(settings: Settings, program: str) -> float:
    headers, traits = Account(settings).headers, "/api/v1/research/traits"
    with Server(settings, command=(sys.executable, "-c", program, "serve")) as server:
        paths = [
            f"{traits}/{each['id']}" for each in server.client.get(traits, headers=headers).json()["traits"]
        ]
        with ThreadPoolExecutor(TRAITS) as researchers:
            list(
                researchers.map(
                    lambda path: server.client.get(path, headers=headers).raise_for_status(), paths * 3
                )
            )
        return (
            int(Path(f"/proc/{server.process.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1000
        )


def main() -> None:
    with installation() as settings, open_installation(settings) as database:
        simulate_raters(database, RATINGS, TRAITS, simulated_set(WALKERS))
        with open_pool(database, None) as pool:
            shared = ratings_table(pool, identifiers=False, practice=False)
            flat = replace(shared, n_shared=0, rows=lambda: ((*row[:-1], *row[-1]) for row in shared.rows()))
            write_csv(shared, io.BytesIO())
            rows = {
                "CSV with a session's cells shared; with plain rows (CPU s)": (
                    _cpu_s(lambda file: write_csv(shared, file)),
                    _cpu_s(lambda file: write_csv(flat, file)),
                )
            }
        rows["xlsx; pandas' `read_sql` and `to_excel` (CPU s)"] = (
            _cpu_s(lambda file: Export("ratings", "xlsx").write(database, file)),
            _cpu_s(lambda file: pd.read_sql(PANDAS_QUERY, database.engine).to_excel(file, index=False)),
        )
        rows["Server after 24 trait reports, with `mallopt`; without (MB)"] = (
            _resident_mb(settings, SERVE),
            _resident_mb(settings, WITHOUT_MALLOPT + SERVE),
        )
    print_table(
        [f"{RATINGS:,} ratings of {WALKERS:,} walkers", "Ours", "Plain", "Ratio"],
        (
            [name, f"{ours:.3g}", f"{plain:.3g}", f"{plain / ours:.1f} ×"]
            for name, (ours, plain) in rows.items()
        ),
    )


if __name__ == "__main__":
    main()
