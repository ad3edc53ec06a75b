"""Simulated visits, from the ratings to the axis, the verdict and the blind check."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.axis import Method, fit_axis
from eigenwalker.gait.blind_check import check_state, make_pair
from eigenwalker.gait.order import OPENING, informative_order
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.space import Space, standardise
from eigenwalker.gait.verdict import judge
from eigenwalker.stats.consistency import TraitRatings, consistency
from eigenwalker.stats.correlations import pearson
from eigenwalker.traits.consistency import looks
from tests.support.cues import Cues, Family, cue_families

Rng = np.random.Generator
COUNTS = (20, 40, 120)
LAPSES = 0.06
METHODS: tuple[Method, ...] = ("paper", "bayes")
HABITS: dict[str, Callable[[Rng], Ints]] = {
    "all six alike": lambda rng: rng.integers(1, 7, 120),
    "skewed": lambda rng: np.minimum(rng.geometric(0.5, 120), 6),
    "only 3 and 4": lambda rng: rng.integers(3, 5, 120),
    "3, and one time in ten 6": lambda rng: np.where(rng.random(120) < 0.1, 6, 3),
    "drifting from 1 to 6": lambda rng: np.clip(rng.normal(np.linspace(1, 6, 120)), 1, 6).round().astype(int),
}


def visit(space: Space, rng: Rng, informative: bool = True) -> Ints:
    first = informative_order(space, rng, len(space)) if informative else rng.permutation(len(space))
    return np.concatenate([first, rng.permutation(first), rng.permutation(first)])


def recovery(space: Space, families: Sequence[Cues], noise: float, n_raters: int) -> list[str]:
    """For each method and count: the mean correlation of the axis with the true trait over all walkers."""
    rng = np.random.default_rng(1)
    scores = []
    for cues in islice(cycle(families), n_raters):
        rater = SimulatedRater.random(cues, rng, noise)
        for method in METHODS:
            order = visit(space, rng, informative=method != "paper")
            values = rater.rate(order, rng)
            axes = (fit_axis(space, order[:count], values[:count], method) for count in COUNTS)
            scores += [pearson(axis.scores, rater.trait) for axis in axes]
    return [f"{score:.2f}" for score in np.reshape(scores, (n_raters, -1)).mean(axis=0)]


class Judge:
    """A rater of one to three cues, who also chooses between walkers that are not in the set."""

    def __init__(self, space: Space, family: Family, noise: float, rng: Rng) -> None:
        self._family, self._noise, self._rng, usual = family, noise, rng, family(space.coefficients)
        cues = rng.choice(list(usual), rng.integers(1, 4))
        self._weights = {name: rng.normal() / usual[name].std() for name in cues}
        self._trait = self._impression(usual)

    def _impression(self, cues: Cues) -> Floats:
        return np.asarray(sum(weight * cues[name] for name, weight in self._weights.items()))

    def rate(self, walkers: Ints) -> Ints:
        return SimulatedRater(standardise(self._trait), self._noise).rate(walkers, self._rng)

    def choose(self, pair: Floats) -> str:
        rng, noise = self._rng, self._noise
        seen = np.sqrt(1 - noise) * self._impression(self._family(pair)) / self._trait.std()
        left, right = rng.normal(seen, np.sqrt(noise)) if rng.random() > LAPSES else rng.random(2)
        return "right" if right > left else "left"


def blind_check(space: Space, family: Family, noise: float, rng: Rng) -> tuple[bool, int]:
    """Whether a rater passes after 20 ratings, and the pairs that it took."""
    rater, order = Judge(space, family, noise, rng), informative_order(space, rng, OPENING)
    axis = fit_axis(space, order, rater.rate(order))
    seed, hits = int(rng.integers(2**31)), list[bool]()
    while check_state(hits) == "open":
        pair = make_pair(axis, seed, len(hits))
        hits.append(rater.choose(pair.walkers(axis)) == pair.high_side)
    return check_state(hits) == "passed", len(hits)


def n_fooled(space: Space, habit: Callable[[Rng], Ints], n_clickers: int) -> int:
    """Clickers who are called consistent at any look, with a look after every rating from 20 to 120."""
    rng = np.random.default_rng(3)
    sessions = ((visit(space, rng), habit(rng)) for _ in range(n_clickers))
    looks = range(OPENING, 121)
    return sum(
        any(judge(space, order[:n], values[:n]).consistent for n in looks) for order, values in sessions
    )


def thousand_like(space: Space) -> Space:
    """Random mixtures of the Eigenwalkers, with enough jitter to span all 226 dimensions."""
    rng = np.random.default_rng(5)
    walkers = space.mean + rng.normal(size=(1000, len(space.variances))) @ space.eigenwalkers
    return Space.from_coefficients(walkers + rng.normal(size=walkers.shape) * 0.3 * walkers.std(axis=0))


# Walkers, traits and times that each is rated: 120 ratings in each.
DESIGNS = ((40, 1, 3), (20, 1, 6), (30, 2, 2), (40, 3, 1), (120, 1, 1))


def share_unrelated(space: Space, design: tuple[int, int, int], n_each: int) -> Floats:
    """Of raters who share a cue, of those who each follow their own, both at 50% noise, and of clickers."""
    (n_walkers, n_traits, times), rng = design, np.random.default_rng(0)
    cues = standardise(
        np.column_stack([cue for each in cue_families(space).values() for cue in each.values()])
    ).T

    def trait() -> TraitRatings:
        followed = np.append([rng.integers(len(cues))] * n_each, rng.integers(len(cues), size=2 * n_each))
        walkers = np.tile(rng.random((3 * n_each, len(space))).argsort()[:, :n_walkers], times)
        values = np.clip(3.5 + 0.9 * rng.normal(cues[followed[:, None], walkers]), 1, 6).round().astype(int)
        values[-n_each:] = rng.integers(1, 7, values[-n_each:].shape)
        return TraitRatings(
            np.indices(values.shape)[0].ravel(), walkers.ravel(), values.ravel(), looks(space)
        )

    # Only those who share the cue are anybody's others: they are most of a real sample.
    found = consistency((trait() for _ in range(n_traits)), np.arange(n_each, 3 * n_each))
    return np.asarray(found.unrelated.reshape(3, n_each).mean(axis=1))
