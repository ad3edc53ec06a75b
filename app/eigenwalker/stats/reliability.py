"""How well raters agree, and what they say of each walker, when most see only some of the walkers."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import ConflictError
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import Ratings, divide, totals

TARGET = 0.8
MOST_RATERS = 1_000_000
N_SPLITS = 200
SPLIT_CELLS = 1_000_000
SPLIT_GROUPS = 64


@dataclass(frozen=True)
class WalkerMeans:
    """Arrays with one entry a walker. Means are NaN without a rater, and the others with fewer than two.

    `low` and `high` bound the 95% t interval of `mean`. `adjusted` is the mean less its raters' leniency.
    """

    n_raters: Ints
    mean: Floats
    sd: Floats
    low: Floats
    high: Floats
    adjusted: Floats


@dataclass(frozen=True)
class Reliability:
    """A coefficient is None where the data leave it undefined.

    `raters_per_walker` is the k of ICC(2,k), a harmonic mean. `more_raters` would bring ICC(2,k) to 0.8 if
    each rated as many walkers as those so far; it is None unless the raters agree beyond chance.
    `_low` and `_high` bound 95% intervals. `shared_taste`, `private_taste` and `noise` are shares of a single
    rating's variance, leniency aside, and need raters who rated a walker more than once.
    """

    icc_2_1: float | None
    icc_2_1_low: float | None
    icc_2_1_high: float | None
    icc_2_k: float | None
    icc_2_k_low: float | None
    icc_2_k_high: float | None
    alpha: float | None
    split_half: float | None
    more_raters: int | None
    n_raters: int
    n_walkers: int
    n_ratings: int
    raters_per_walker: float
    walker_variance: float
    rater_variance: float
    residual_variance: float
    shared_taste: float | None = None
    private_taste: float | None = None
    noise: float | None = None


def walker_means(ratings: Ratings) -> WalkerMeans:
    counts, means = ratings.per_walker, ratings.means
    sd = np.sqrt(divide(ratings.walker_squares, counts - 1))
    margin = t_975(np.maximum(counts - 1, 0)) * divide(sd, np.sqrt(counts))
    return WalkerMeans(counts, means, sd, means - margin, means + margin, ratings.fit.walker_effects)


def reliability(ratings: Ratings) -> Reliability:
    """The two-way random-effects coefficients of Shrout and Fleiss (1979), and Cronbach's alpha.

    The three variances come from Henderson's method III (fitting constants), which is unbiased for any
    pattern of missing cells and is the usual analysis of variance on a complete table.
    """
    counts = ratings.per_walker[ratings.per_walker > 0]
    n_ratings, n_walkers, n_raters = len(ratings.values), len(counts), ratings.n_raters
    if n_raters < 2 or n_walkers < 2:
        raise ConflictError(
            f"Reliability needs at least 2 raters and 2 rated stimuli; there are {n_raters} and {n_walkers}."
        )
    freedom = n_ratings - n_walkers - n_raters + ratings.fit.n_groups
    if freedom < 1:
        raise ConflictError("Reliability needs raters who rated at least 2 of the same stimuli.")
    if np.ptp(ratings.values) == 0:
        raise ConflictError("Reliability needs ratings that differ, and these are all the same.")

    noise = ratings.fit.residual_squares / freedom
    walker = float(ratings.within_raters @ ratings.within_raters) / (n_ratings - n_raters) - noise
    rater = float(ratings.walker_squares.sum()) / (n_ratings - n_walkers) - noise
    k = float(1 / np.mean(1 / counts))

    low, high = _walker_bounds(ratings, walker, rater, noise)

    def share(error: float, signal: float = walker) -> float | None:
        return signal / (signal + error) if signal + error > 1e-12 * (noise + abs(rater)) else None

    return Reliability(
        icc_2_1=share(rater + noise),
        icc_2_1_low=share(rater + noise, low),
        icc_2_1_high=share(rater + noise, high),
        icc_2_k=share((rater + noise) / k),
        icc_2_k_low=share((rater + noise) / k, low),
        icc_2_k_high=share((rater + noise) / k, high),
        alpha=share(noise / k),
        split_half=_split_half(ratings),
        more_raters=_more_raters(counts, n_raters, walker, rater + noise) if low > 0 else None,
        n_raters=n_raters,
        n_walkers=n_walkers,
        n_ratings=n_ratings,
        raters_per_walker=k,
        walker_variance=walker,
        rater_variance=rater,
        residual_variance=noise,
        **_tastes(ratings, walker, noise),
    )


def _walker_bounds(ratings: Ratings, walker: float, rater: float, noise: float) -> tuple[float, float]:
    """The walker variances that give the ICCs' 95% limits, by Satterthwaite's approximation.

    This is the interval of Shrout and Fleiss, with the mean squares and weights of fitting constants.
    """
    from scipy.special import fdtri

    n_walkers, n_groups = int(np.count_nonzero(ratings.per_walker)), ratings.fit.n_groups
    of_walkers, of_raters = n_walkers - n_groups, ratings.n_raters - n_groups
    of_noise = len(ratings.values) - n_walkers - of_raters
    per_walker, per_rater = 1 + of_noise / of_walkers, 1 + of_noise / of_raters
    if rater + noise <= 0:
        return walker, walker
    weight = per_walker * max(walker, 0) / (rater + noise)
    from_raters = weight * (noise / per_rater + rater)
    from_noise = (1 + weight * (1 - 1 / per_rater)) * noise
    spread = from_raters**2 / of_raters + from_noise**2 / of_noise
    freedom = (from_raters + from_noise) ** 2 / spread if spread else of_noise
    low, high = (
        (noise + per_walker * walker) / fdtri(of_walkers, freedom, [0.975, 0.025]) - noise
    ) / per_walker
    return float(low), float(high)


def _tastes(ratings: Ratings, walker: float, residual: float) -> dict[str, float]:
    """Repeats part the residual into what a rater holds to and what changes."""
    if ratings.repeats is None:
        return {}
    noise = ratings.repeat_squares / float((ratings.repeats - 1).sum())
    private = residual - noise * float(np.mean(1 / ratings.repeats))
    parts = {"shared_taste": max(walker, 0), "private_taste": max(private, 0), "noise": noise}
    total = sum(parts.values())
    return {name: part / total for name, part in parts.items()} if total else {}


def t_975(freedom: Floats | Ints) -> Floats:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(freedom, 0.975))


def _more_raters(counts: Ints, n_raters: int, signal: float, error: float) -> int | None:
    coverage = counts.mean() / n_raters

    def is_enough(more: int) -> bool:
        return bool(signal * (1 - TARGET) >= TARGET * error * np.mean(1 / (counts + more * coverage)))

    if signal <= 0 or not is_enough(MOST_RATERS):
        return None
    return 0 if is_enough(0) else bisect_left(range(MOST_RATERS), True, key=is_enough)


def _split_half(ratings: Ratings) -> float | None:
    """The mean correlation between the walker means of random halves of the raters, by Spearman-Brown.

    Raters are first dealt into at most 64 groups, so that all splits together cost one pass over the ratings.
    """
    rng = np.random.default_rng(0)
    n_groups = min(ratings.n_raters, SPLIT_GROUPS)
    cells = (rng.permutation(ratings.n_raters) % n_groups)[
        ratings.raters
    ] * ratings.n_walkers + ratings.walkers
    size = n_groups * ratings.n_walkers
    sums = totals(cells, ratings.values - ratings.values.mean(), size).reshape(n_groups, -1)
    counts = np.bincount(cells, minlength=size).reshape(n_groups, -1).astype(float)
    n_splits = min(N_SPLITS, SPLIT_CELLS // ratings.n_walkers + 1)  # With many walkers, splits vary little.
    first = (rng.random((n_splits, n_groups)).argsort(axis=1) < n_groups // 2).astype(float)
    halves = np.stack([first, 1 - first])
    in_both = np.count_nonzero(counts, axis=0) > 1  # No other walker can have a mean in both halves.
    first_means, second_means = divide(halves @ sums[:, in_both], halves @ counts[:, in_both])
    correlations = pearson(first_means, second_means, np.nan)
    if np.isnan(correlations).all():
        return None
    r = float(np.nanmean(correlations))
    return 2 * r / (1 + r) if r > -1 + 1e-9 else None
