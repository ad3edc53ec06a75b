"""How well axes recover simulated raters' traits, how honest the verdict is, and how long both take.

python -m benchmarks.accuracy [--raters 100] [--clickers 20]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measuring import print_table
from eigenwalker.gait import regression
from eigenwalker.gait.attribution import attribute
from eigenwalker.gait.axis import Method, fit_axis
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.measures import measure
from eigenwalker.gait.order import OPENING, informative_order, openings
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.space import Space
from eigenwalker.gait.verdict import judge
from eigenwalker.gait.walker_set import built_in
from tests.support.cues import FAMILIES, cue_families, odd_traits
from tests.support.simulations import (
    COUNTS,
    HABITS,
    METHODS,
    blind_check,
    n_fooled,
    recovery,
    thousand_like,
    visit,
)

NOISES = (0.25, 0.5, 0.75)
VERDICTS = ("linear", "asymmetry", "distance", "repeatable")


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    print_table(header, rows)


def verdicts(space: Space, raters: Sequence[SimulatedRater]) -> list[str]:
    rng = np.random.default_rng(2)
    found: Counter[tuple[int, str]] = Counter()
    for rater in raters:
        order = visit(space, rng)
        values = rater.rate(order, rng)
        found.update((count, judge(space, order[:count], values[:count]).kind) for count in COUNTS)
    return [" / ".join(f"{found[count, kind] / len(raters):.0%}" for kind in VERDICTS) for count in COUNTS]


def named_first(space: Space, noise: float, n_raters: int) -> list[str]:
    """Of raters of one measure, after 20 ratings: told it first, told another, and told of a rival."""
    rng, cues, told = np.random.default_rng(7), measure(space.coefficients), []
    for name in islice(cycle(cues), n_raters):
        order = informative_order(space, rng, OPENING)
        values = SimulatedRater.judging(cues, {name: 1}, noise).rate(order, rng)
        found = attribute(fit_axis(space, order, values))
        first = found.followed[0].measure if found.followed else None
        told.append([first == name, first not in (name, None), bool(found.rivals)])
    return [f"{share:.1%}" for share in np.mean(told, axis=0)]


def step_lengths(space: Space, raters: Sequence[SimulatedRater], method: Method) -> list[str]:
    """How many steps from 20 ratings stay within 1% of a standard deviation, and the shortest."""
    rng = np.random.default_rng(6)
    orders = [informative_order(space, rng, OPENING) for _ in raters]
    axes = (fit_axis(space, o, rater.rate(o, rng), method) for rater, o in zip(raters, orders, strict=True))
    lengths = np.array([axis.step_length for axis in axes])
    return [f"{np.mean(lengths > 0.99):.1%}", f"{lengths.min():.2f}"]


def milliseconds(space: Space, n_rated: int, method: Method) -> list[str]:
    """Medians, for a rater so consistent that no test stops early, with nothing cached but the space."""
    rng = np.random.default_rng(4)
    rater = SimulatedRater.random(measure(space.coefficients), rng, 0.1)
    times = []
    for _ in range(9):
        regression.small_ridges.cache_clear()
        regression.large_ridge.cache_clear()
        order = informative_order(space, rng, n_rated)
        values = rater.rate(order, rng)
        start = time.process_time()
        axis = fit_axis(space, order, values, method)
        _ = axis.clips(), axis.loo_r, axis.p_value
        fitted = time.process_time()
        _ = judge(space, order, values), explain(space, axis.step)
        times.append([fitted - start, time.process_time() - start])
    return [f"{1000 * median:.1f}" for median in np.median(times, axis=0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raters", type=int, default=100, help="for each row of accuracy and of verdicts")
    parser.add_argument("--clickers", type=int, default=20, help="for each habit")
    options = parser.parse_args()
    space, rng = Space.of(built_in()), np.random.default_rng(0)
    families = cue_families(space)
    mixed = list(families.values())

    columns = [f"`{method}` {count}" for method in METHODS for count in COUNTS]
    rows = [[f"{noise:.0%}", *recovery(space, mixed, noise, options.raters)] for noise in NOISES]
    show("Accuracy by noise, on all cue families", ["Noise", *columns], rows)
    families["Eigenwalkers 1 to 10"] = {str(number): space.scores[:, number] for number in range(10)}
    rows = [[name, *recovery(space, [cues], 0.5, options.raters)] for name, cues in families.items()]
    show("Accuracy by cue family, at 50% noise", ["Cues", *columns], rows)

    rows = []
    for noise in NOISES[:2]:
        linear = [SimulatedRater.random(cues, rng, noise) for cues in islice(cycle(mixed), options.raters)]
        rows.append(["three cues", f"{noise:.0%}", *verdicts(space, linear)])
        odd = odd_traits(space)
        for name in odd:
            raters = [SimulatedRater.judging(odd, {name: 1}, noise)] * options.raters
            rows.append([name, f"{noise:.0%}", *verdicts(space, raters)])
    header = ["Rater follows", "Noise", *(f"{count} ratings" for count in COUNTS)]
    show("Verdicts: " + " / ".join(VERDICTS), header, rows)

    rows = []
    for name, family in FAMILIES.items():
        runs = [[blind_check(space, family, noise, rng) for _ in range(options.raters)] for noise in NOISES]
        rows.append([name, *(f"{np.mean(run, 0)[0]:.0%} in {np.median(run, 0)[1]:g}" for run in runs)])
    show("Blind checks passed, in median pairs", ["Cues", *(f"{noise:.0%} noise" for noise in NOISES)], rows)
    rows = [[f"{noise:.0%}", *named_first(space, noise, options.raters)] for noise in (0, *NOISES, 1)]
    show("What a rater of one measure is told", ["Noise", "That one", "Another", "A rival"], rows)

    rows = []
    for name, noise in (("three cues", 0.5), ("random clicks", 1)):
        raters = [SimulatedRater.random(cues, rng, noise) for cues in islice(cycle(mixed), options.raters)]
        rows += [[name, f"`{method}`", *step_lengths(space, raters, method)] for method in METHODS]
    show("Steps that keep a walker at α = ±6", ["Ratings", "Method", "Full length", "Shortest"], rows)
    shares = np.bincount(openings(space).ravel()) / len(openings(space))
    print(f"The least shown walker is among the first 20 in {shares.min():.1%} of visits.\n")

    fooled = {name: n_fooled(space, habit, options.clickers) for name, habit in HABITS.items()}
    rows = [[name, f"{n} of {options.clickers}", f"{n / options.clickers:.1%}"] for name, n in fooled.items()]
    show("Random clickers ever called consistent in 101 looks", ["Habit", "Clickers", "Share"], rows)

    large = thousand_like(space)
    rows = [
        [f"{len(each):,}", f"{n_rated:,}", f"`{method}`", *milliseconds(each, n_rated, method)]
        for each, n_rated in ((space, 20), (space, 40), (large, 200), (large, 1000))
        for method in METHODS
    ]
    show(
        "Processor time, ms", ["Walkers", "Rated", "Method", "Axis, r and p", "With verdict and words"], rows
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
