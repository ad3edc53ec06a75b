"""Tables, reliability and factors against other libraries: `python -m benchmarks.analysis`."""

import importlib
import io
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from statsmodels.multivariate.factor import Factor

from benchmarks.measuring import print_table, seconds
from eigenwalker.arrays import Floats
from eigenwalker.spreadsheet import read_table
from eigenwalker.stats.factors import analyse_factors
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import reliability, walker_means

Work = Callable[[], object]
Case = tuple[str, Work, str, Work | None]
SECONDS_A_CASE = 1
PINGOUIN_SCRIPT = """
import sys, pandas, pingouin
wide = pandas.read_csv(sys.argv[1])
pingouin.intraclass_corr(wide.reset_index().melt("index"), "index", "variable", "value")
pingouin.cronbach_alpha(wide)
"""

rng = np.random.default_rng(0)


def _milliseconds(work: Work) -> float:
    """The fastest of at least two runs."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < SECONDS_A_CASE:
        times.append(seconds(work))
    return 1000 * min(times)


def _table(n_rows: int, n_columns: int, n_factors: int) -> Floats:
    scores = rng.normal(size=(n_rows, n_factors))
    return scores[:, np.arange(n_columns) % n_factors] + rng.normal(size=(n_rows, n_columns))


def _agreement(make: Callable[[], Ratings]) -> object:
    return reliability(ratings := make()), walker_means(ratings)


def _pingouin(table: Floats) -> object:
    pingouin, wide = importlib.import_module("pingouin"), pd.DataFrame(table)
    long = wide.reset_index().melt("index")
    return pingouin.intraclass_corr(long, "index", "variable", "value"), pingouin.cronbach_alpha(wide)


def _factors(table: Floats) -> object:
    stimuli, traits = ([str(number) for number in range(size)] for size in table.shape)
    return analyse_factors(table, traits, stimuli, n_factors=3, method="common", rotation="varimax")


def _statsmodels(table: Floats) -> None:
    Factor(table, 3, smc=table.shape[1] < len(table)).fit().rotate("varimax")


def _cases(folder: Path) -> Iterator[Case]:
    for n_raters in (30, 2000):
        table = _table(40, n_raters, 1)
        ours = partial(_agreement, partial(Ratings.from_table, table))
        yield (
            f"Reliability and means, 40 × {n_raters:,} complete",
            ours,
            "pingouin",
            partial(_pingouin, table),
        )

    walkers = np.concatenate([rng.choice(1000, 20, replace=False) for _ in range(50_000)])
    values = rng.normal(size=1000)[walkers] + rng.normal(size=len(walkers))
    sparse = partial(Ratings.from_long, walkers, np.arange(50_000).repeat(20), values, 1000)
    yield "Reliability and means, 1,000 × 50,000 with 1,000,000 cells", partial(_agreement, sparse), "", None

    for shape in ((66, 14), (40, 500)):
        table = _table(*shape, 3)
        name = "Common factors, varimax and parallel analysis, {} × {}".format(*shape)
        yield (
            name,
            partial(_factors, table),
            "statsmodels, no parallel analysis",
            partial(_statsmodels, table),
        )

    content = pd.DataFrame(_table(20_000, 200, 3) * 500).to_csv(index=False, float_format="%.3f").encode()
    yield (
        f"Reading {len(content) / 1e6:.0f} MB of numbers, finding encoding, separator and header",
        lambda: read_table(content, "wide.csv").numbers(range(200)),
        "pandas, told all three",
        lambda: pd.read_csv(io.BytesIO(content)),
    )

    pd.DataFrame(_table(40, 30, 1)).add_prefix("rater ").to_csv(path := folder / "raters.csv", index=False)
    python = partial(subprocess.run, capture_output=True, check=True)
    yield (
        "`eigenwalker analyse reliability`, start to finish",
        partial(python, [sys.executable, "-m", "eigenwalker", "analyse", "reliability", path]),
        "a pingouin script",
        partial(python, [sys.executable, "-c", PINGOUIN_SCRIPT, path]),
    )


def _row(name: str, work: Work, other: str, other_work: Work | None) -> list[str]:
    ours = _milliseconds(work)
    if other_work is None:
        return [name, f"{ours:,.1f}", "pingouin refuses missing cells", "", ""]
    theirs = _milliseconds(other_work)
    return [name, f"{ours:,.1f}", other, f"{theirs:,.1f}", f"{theirs / ours:.1f}"]


def main() -> None:
    header = ["Task", "Eigenwalker, ms", "Alternative", "Its ms", "Its time ÷ ours"]
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        print_table(header, (_row(*case) for case in _cases(Path(folder))))


if __name__ == "__main__":
    main()
