"""How often chance is taken for a finding, and how often a real one is found. All raters are simulated."""

from collections.abc import Callable

import numpy as np

from benchmarks.measuring import print_table
from eigenwalker.arrays import Floats
from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import Space, standardise
from eigenwalker.gait.walker_set import built_in
from eigenwalker.stats.groups import shuffle_raters
from eigenwalker.stats.ratings import Ratings
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.report import TraitReport
from tests.support.simulations import DESIGNS, share_unrelated, thousand_like

RUNS = 1000
rng = np.random.default_rng(0)


def _group(truth: Floats, n_raters: int, seen: int, noise: float = 1) -> Ratings:
    """Raters of six steps who differ in leniency, and each see `seen` of the walkers."""
    shape = len(truth), n_raters
    table = 3.5 + 0.8 * (truth[:, None] + rng.normal(0, noise, shape)) + rng.normal(0, 0.5, n_raters)
    is_seen = rng.random(shape).argsort(axis=0) < seen
    return Ratings.from_table(np.where(is_seen, table.round().clip(1, 6), np.nan))


def _groups_differ(a: tuple[int, int, float], b: tuple[int, int, float], second_cue: float = 0) -> bool:
    truth, other = rng.normal(size=(2, 40))
    first, second = _group(truth, *a), _group((truth + second_cue * other) / np.hypot(1, second_cue), *b)
    found = shuffle_raters(first, second, np.arange(a[0]), a[0] + np.arange(b[0]))
    return found.p_value is not None and found.p_value <= 0.05


def _has_evidence(truth: Floats, n_raters: int, seen: int) -> bool:
    trait = Trait("", "", "", "", "", "full", 6, {}, hidden=False, published=True)
    ratings = _group(truth, n_raters, seen)
    return TraitReport(trait, built_in(), ratings, np.arange(n_raters), Filters()).has_evidence


def main() -> None:
    cue = standardise(measure(built_in().coefficients)["bounce"])
    cases: dict[str, Callable[[], bool]] = {
        "Axis shown: 6 random clickers, 20 walkers each": lambda: _has_evidence(0 * cue, 6, 20),
        "Axis shown: 30 random clickers, 40 walkers each": lambda: _has_evidence(0 * cue, 30, 40),
        "Axis shown: 6 raters of one cue at 50% noise, 20 walkers each": lambda: _has_evidence(cue, 6, 20),
        "p ≤ 0.05: alike, 12 and 12 raters, 30 walkers each": lambda: _groups_differ(
            (12, 30, 1), (12, 30, 1)
        ),
        "p ≤ 0.05: alike, 5 and 40 raters, 15 walkers each": lambda: _groups_differ((5, 15, 1), (40, 15, 1)),
        "p ≤ 0.05: alike, 8 raters of 10 walkers, 30 of 40": lambda: _groups_differ((8, 10, 1), (30, 40, 1)),
        "p ≤ 0.05: alike, 8 raters of 40 walkers, 30 of 10": lambda: _groups_differ((8, 40, 1), (30, 10, 1)),
        "p ≤ 0.05: alike, 6 noisier raters and 30": lambda: _groups_differ((6, 20, 1.4), (30, 20, 1)),
        "p ≤ 0.05: a second cue, 12 and 12 raters": lambda: _groups_differ((12, 30, 1), (12, 30, 1), 1),
    }
    rows = ((name, f"{sum(happens() for _ in range(RUNS)) / RUNS:.1%}") for name, happens in cases.items())
    print_table(["Case", f"Share of {RUNS:,} runs"], rows)
    space = Space.of(built_in())
    shares = (
        share_unrelated(space if each[0] <= len(space) else thousand_like(space), each, RUNS)
        for each in DESIGNS
    )
    print_table(
        ["`unrelated`: walkers × traits × times", "Shared taste", "Own taste", "Random clicks"],
        (
            [" × ".join(map(str, design)), *(f"{each:.1%}" for each in found)]
            for design, found in zip(DESIGNS, shares, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
