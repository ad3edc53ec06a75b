"""How often a validation study's 95% intervals hold the truth, with the α and trials that it first offers."""

import sys

import numpy as np

from benchmarks.measuring import print_table
from eigenwalker.arrays import Floats
from eigenwalker.stats.trends import Estimate, Psychometric, fit_psychometric, mean_of, slopes

TRIALS = 8
RATED, PAIRED = np.linspace(-2, 2, 5), np.array([0.2, 0.5, 1, 1.5, 2])
rng = np.random.default_rng(0)


def rated(n: int, slope: float) -> Estimate:
    seen = rng.normal(3.5 + rng.normal(slope, slope / 3, (n, 1, 1)) * RATED[:, None], 0.7, (n, 5, TRIALS))
    return mean_of(slopes(RATED, seen.round().clip(1, 6).mean(axis=2)))


def hit_rates(n: int, sensitivity: float, levels: Floats) -> Floats:
    """People differ by 30%, and 4% of their choices are lapses."""
    return Psychometric(sensitivity, 0.04).at(levels * rng.lognormal(0, 0.3, (n, 1)))


def paired(n: int, sensitivity: float) -> Estimate:
    return fit_psychometric(PAIRED, rng.binomial(TRIALS, hit_rates(n, sensitivity, PAIRED)) / TRIALS)[1]


def main() -> None:
    levels = np.linspace(0.5, 1.2, 100)
    of_group = 1 / np.interp(0.75, hit_rates(50_000, 1.25, levels).mean(axis=0), levels)

    def row(n: int) -> list[object]:
        shares = []
        for study, effect, truth, runs in ((rated, 0.4, 0.4, 4000), (paired, 1.25, of_group, 400)):
            shares += [
                np.mean([low <= truth <= high for _, low, high in (study(n, effect) for _ in range(runs))]),
                np.mean([study(n, 0).sign > 0 for _ in range(runs)]),
            ]
        return [n, *(f"{share:.1%}" for share in shares)]

    header = ["Participants", "Slope covered", "Guessers' slope", "Threshold covered", "Guessers' threshold"]
    print_table(header, map(row, map(int, sys.argv[1:] or (6, 20))))


if __name__ == "__main__":
    main()
