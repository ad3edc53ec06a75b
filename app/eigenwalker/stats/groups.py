"""Do two groups of raters judge the walkers differently?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import Ratings, divide
from eigenwalker.stats.reliability import WalkerMeans, t_975

DEALS = 999
CELLS_AT_ONCE = 500_000
MIN_COMPARED_WALKERS = 3


class Shuffled(NamedTuple):
    p_value: float | None = None
    correlation: float | None = None
    """The mean correlation between the walker means of the two shuffled groups."""


def welch_margin(a: WalkerMeans, b: WalkerMeans) -> Floats:
    """Half the 95% interval of each walker's difference in means."""
    error_a, error_b = divide(a.sd**2, a.n_raters), divide(b.sd**2, b.n_raters)
    spread = divide(error_a**2, a.n_raters - 1) + divide(error_b**2, b.n_raters - 1)
    return np.asarray(t_975(divide((error_a + error_b) ** 2, spread)) * np.sqrt(error_a + error_b))


def shuffle_raters(a: Ratings, b: Ratings, people_a: Ints, people_b: Ints) -> Shuffled:
    """A permutation test over raters, of the ratings less each rater's leniency and each walker's mean.

    `people` name the raters. Someone who is in both groups, with other ratings, only swaps sides.
    """
    from scipy.sparse import csr_array

    if (
        min(a.n_raters, b.n_raters) < 2
        or np.count_nonzero(a.per_walker * b.per_walker) < MIN_COMPARED_WALKERS
    ):
        return Shuffled()
    walkers, raters = np.append(a.walkers, b.walkers), np.append(a.raters, b.raters + a.n_raters)
    both = Ratings(walkers, raters, np.append(a.values, b.values), a.n_walkers)
    effects = both.fit.walker_effects
    residuals = (both.values - both.fit.leniency[raters] - effects[walkers]).round(6)
    shape = both.n_walkers, both.n_raters
    powers = [csr_array((residuals**power, (walkers, raters)), shape) for power in range(3)]
    statistics, correlations = [], []
    for in_a in _dealt(people_a, people_b, max(1, CELLS_AT_ONCE // max(shape))):
        # Each of shape (2 groups, deals, walkers).
        counts, sums, squares = (np.stack([(each @ side).T for side in (in_a, 1 - in_a)]) for each in powers)
        statistics.append(_likeness(counts, sums, squares, np.array([[a.n_raters], [b.n_raters]])))
        means_a, means_b = divide(sums, counts) + effects
        correlations.append(pearson(means_a, means_b, undefined=np.nan))
    observed, *by_chance = np.concatenate(statistics)
    defined = (chance := np.concatenate(correlations)[1:])[np.isfinite(chance)]
    p_value = (1 + int(np.count_nonzero(by_chance <= observed * (1 + 1e-6)))) / (1 + DEALS)
    if not np.isin(people_a, people_b).any():
        # Shuffling is exact only if the groups are equally noisy, and Welch's test allows for that.
        p_value = max(p_value, float(observed))
    return Shuffled(p_value, float(defined.mean()) if len(defined) else None)


def _dealt(people_a: Ints, people_b: Ints, at_once: int) -> Iterator[Floats]:
    """Who is in the first group, shape (raters, deals): once as observed, then for each shuffle."""
    observed = np.repeat([1.0, 0.0], [len(people_a), len(people_b)])
    _, twice_a, twice_b = np.intersect1d(people_a, people_b, assume_unique=True, return_indices=True)
    twice_b += len(people_a)
    once = np.delete(np.arange(len(observed)), np.append(twice_a, twice_b))
    rng = np.random.default_rng(0)
    yield observed[:, None]
    for done in range(0, DEALS, at_once):
        deals = np.tile(observed[:, None], min(at_once, DEALS - done))
        deals[once] = rng.permuted(deals[once], axis=0)
        deals[twice_a] = rng.integers(2, size=deals[twice_a].shape)
        deals[twice_b] = 1 - deals[twice_a]
        yield deals


def _likeness(counts: Floats, sums: Floats, squares: Floats, n_raters: Ints) -> Floats:
    """The squared differences of the walker means against each group's own noise, as Welch's F tail.

    Their plain sum would find a difference whenever the smaller group is the noisier, or saw fewer walkers.
    """
    from scipy.special import fdtrc

    means = divide(sums, counts)
    freedom = np.maximum(counts - 1, 0).sum(axis=2) - (n_raters - 1)  # Each leniency costs one too.
    noise = divide(np.nansum(squares - sums * means, axis=2), freedom)
    # A group whose raters hardly share a walker shows nothing of its noise.
    noise = np.where(freedom > 0, noise, squares.sum(axis=(0, 2)) / counts.sum(axis=(0, 2)))
    errors = divide(noise[..., None] + 1e-9, counts)
    ratios = (means[0] - means[1]) ** 2 / errors.sum(axis=0)
    n_shared = np.isfinite(ratios).sum(axis=1).clip(1)
    shares = np.nansum(errors / errors.sum(axis=0), axis=2) / n_shared
    noise_freedom = 1 / (shares**2 / freedom.clip(1)).sum(axis=0).clip(1e-9)
    return np.asarray(fdtrc(n_shared, noise_freedom, np.nansum(ratios, axis=1) / n_shared))
