"""Whether a rater's answers have anything to do with the walkers: by the others, by their repeats, by a cue.

Each test is a sum over a rater's traits, divided by its standard deviation under random answers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats, Ints
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import divide, totals

MIN_SHARED_WALKERS = 8
MIN_PAIRS = 8
# With fewer ratings, too many careful raters would pass none of the tests.
MIN_RATINGS = 80
# Random answers pass one of these about 1 time in 25. The weakest test, of looks, gets most of that.
OTHERS_Z, REPEATS_Z, LOOKS_Z = 2.7, 2.5, 2.1


class TraitRatings(NamedTuple):
    """`looks` has a row for each walker of the set, as from `unit_looks`."""

    raters: Ints
    walkers: Ints
    values: Ints
    looks: Floats


class Consistency(NamedTuple):
    """An entry a rater. The correlations are NaN where too few ratings can be compared."""

    raters: Ints
    with_others: Floats
    with_self: Floats
    unrelated: NDArray[np.bool_]


def unit_looks(*descriptions: Floats) -> Floats:
    """Rows whose products say how alike two walkers look, scaled to a mean square of 1 over the pairs."""
    features = np.hstack([each / np.sqrt(each.var(axis=0).sum() or 1) for each in descriptions])
    vectors, lengths, _ = np.linalg.svd(features, full_matrices=False)
    features = vectors * lengths**0.6  # Flattened, or a taste for something subtle would count for little.
    rows = features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-12)
    mean_square = (np.sum((rows.T @ rows) ** 2) - len(rows)) / max(len(rows) * (len(rows) - 1), 1)
    return np.asarray(rows / max(mean_square, 1e-12) ** 0.25)


def _sums(trait: TraitRatings, aside: Ints) -> tuple[Floats, Floats]:
    """A column a rater: their id and sums. And a column a shared walker: the id, their mean, the others'."""
    from scipy.sparse import csr_array

    ids, rater = np.unique(trait.raters, return_inverse=True)
    n_walkers, n_ratings = len(trait.looks), np.bincount(rater)
    given = trait.values - (totals(rater, trait.values.astype(float), len(ids)) / n_ratings)[rater]
    cells, cell, times = np.unique(rater * n_walkers + trait.walkers, return_inverse=True, return_counts=True)
    owner, walker = np.divmod(cells, n_walkers)
    summed, squares = totals(cell, given, len(cells)), totals(cell, given**2, len(cells))

    def each(values: Floats | Ints, owners: Ints = owner) -> Floats:
        return totals(owners, np.asarray(values, float), len(ids))

    counts = ~np.isin(ids, aside)[owner]
    means = totals(cell, trait.values.astype(float), len(cells)) / times
    others_sum = totals(walker, means * counts, n_walkers)[walker] - means * counts
    n_others = np.bincount(walker[counts], minlength=n_walkers)[walker] - counts
    shared = n_others > 0
    sharer, n_shared = owner[shared], np.bincount(owner[shared], minlength=len(ids))
    own, theirs = (
        values - divide(each(values, sharer), n_shared)[sharer]
        for values in (means[shared], others_sum[shared] / n_others[shared])
    )
    repeats = each(summed**2 - squares), each((times - 1) * squares), each(times * (times - 1) // 2)
    # Over all pairs of different walkers: the product of their ratings, times how alike they look.
    leaning = csr_array((summed, (owner, walker)), (len(ids), n_walkers)) @ trait.looks
    looks = np.vecdot(leaning, leaning) - each(summed**2 * np.vecdot(trait.looks, trait.looks)[walker])
    variance = 2 * (each(summed**2) ** 2 - each(summed**4))
    sums = [ids, n_ratings, np.maximum(n_shared - 1, 0), *repeats, looks, variance]
    return np.array(sums), np.array([ids[sharer], own, theirs])


def consistency(traits: Iterable[TraitRatings], aside: Ints) -> Consistency:
    """The raters in `aside` are assessed too, but are nobody's others.

    The test of looks finds a taste of one's own where no walker is rated twice.
    """
    found = [(np.empty((8, 0)), np.empty((3, 0))), *(_sums(trait, aside) for trait in traits)]
    (ids, *columns), (sharers, own, theirs) = map(np.hstack, zip(*found, strict=True))
    raters, rater = np.unique(ids.astype(np.intp), return_inverse=True)
    n_ratings, freedom, pairs, pair_squares, n_pairs, looks, variance = (
        totals(rater, column, len(raters)) for column in columns
    )
    sharer = np.searchsorted(raters, sharers.astype(np.intp))
    with_others = pearson(own, theirs, np.nan, lambda one, other: totals(sharer, one * other, len(raters)))
    with_self = divide(pairs, pair_squares.round(9))
    related = (
        (np.abs(with_others) * np.sqrt(freedom) > OTHERS_Z)
        | (with_self * np.sqrt(n_pairs) > REPEATS_Z)
        | (looks >= LOOKS_Z * np.sqrt(variance.clip(0)))
    )
    return Consistency(
        raters,
        np.where(freedom + 1 >= MIN_SHARED_WALKERS, with_others, np.nan),
        np.where(n_pairs >= MIN_PAIRS, with_self, np.nan),
        ~related & (n_ratings >= MIN_RATINGS),
    )
