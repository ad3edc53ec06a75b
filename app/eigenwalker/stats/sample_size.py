"""How many raters a study needs. Each rates `seen` of the `n_walkers`, which are dealt out evenly."""

import math
from bisect import bisect_left

from eigenwalker.errors import ConflictError, check_range

SIGNIFICANCE = 0.05
# With three in each group, no shuffle of the raters can reach p < 0.05.
FEWEST_IN_A_GROUP = 4
LARGEST_GROUP = 100_000


def raters_for_reliability(agreement: float, target: float, n_walkers: int, seen: int) -> int:
    """The raters in all for an ICC(2,k) of `target`, if ICC(2,1) is `agreement` (Spearman-Brown)."""
    check_range("agreement", agreement, 0.001, 0.999)
    check_range("reliability", target, 0.01, 0.999)
    per_walker = max(target * (1 - agreement) / (agreement * (1 - target)), 2)
    return math.ceil(round(per_walker * n_walkers / seen, 9))


def power_of_difference(
    consistency: float, correlation: float, n_walkers: int, seen: int, each: int
) -> float:
    """How often the permutation test tells two groups of `each` raters apart.

    `consistency` is ICC(2,1) without leniency, which the test removes. `correlation` is that of the two
    groups' true walker means. The walkers' differences are random, so F is a stretched central one.
    """
    from scipy.special import fdtrc, fdtri

    # Removing a rater's leniency costs one of their ratings.
    per_walker = each * (seen - 1) / (n_walkers - 1)
    if (freedom := 2 * (per_walker - 1) * (n_walkers - 1)) < 1:
        return SIGNIFICANCE
    stretch = 1 + per_walker * (1 - correlation) * consistency / (1 - consistency)
    # The leniencies of those who saw only some walkers also take up a share of each difference.
    kept = (1 - 1 / seen) / (1 - 1 / n_walkers)
    threshold = fdtri(n_walkers - 1, freedom, 1 - SIGNIFICANCE) / kept**2
    return float(fdtrc(n_walkers - 1, freedom, threshold / stretch))


def raters_for_difference(
    consistency: float, correlation: float, power: float, n_walkers: int, seen: int
) -> int:
    """The raters in each of two groups. The arguments are those of `power_of_difference`."""
    check_range("agreement", consistency, 0.001, 0.999)
    check_range("correlation", correlation, -1, 0.999)
    check_range("power", power, 0.1, 0.999)
    sizes = range(FEWEST_IN_A_GROUP, LARGEST_GROUP)
    place = bisect_left(
        sizes, power, key=lambda n: power_of_difference(consistency, correlation, n_walkers, seen, n)
    )
    if place == len(sizes):
        raise ConflictError(f"So small a difference needs more than {LARGEST_GROUP:,} raters a group.")
    return sizes[place]
