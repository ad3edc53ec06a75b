"""The order of a public visit's first pass: the walkers that teach the most come first.

The choice does not depend on the answers, so a pool of good opening sets is planned once for a space, and a
session only draws one of them.
"""

import math

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.axis_prior import visible_prior
from eigenwalker.gait.space import Space, per_space

OPENING = 20
# Of an even share. The promise is 30%, and the margin keeps it in a few hundred visits, not only on average.
FLOOR = 0.45
MIN_POOL = 64
PLANNED_COMPONENTS = 32
CANDIDATES = 150


def informative_order(space: Space, rng: np.random.Generator, count: int) -> Ints:
    """`count` walkers, or all of a smaller set: 20 informative ones, shuffled, then others at random."""
    if len(space) <= OPENING:
        return rng.permutation(len(space))[:count]
    pool = openings(space)
    opening = rng.permutation(pool[rng.integers(len(pool))])
    others = rng.permutation(np.delete(np.arange(len(space)), opening))
    return np.concatenate([opening, others])[:count]


@per_space
def openings(space: Space) -> Ints:
    """The pool, shape (at least 64, 20). Each walker is in at least `FLOOR` of its even share of the rows."""
    features = visible_prior(space).blend[:, :PLANNED_COMPONENTS]
    rng = np.random.default_rng(0)
    share = FLOOR * OPENING / len(space)
    # Every opening owes each walker its share, and a walker owed a whole turn is put in first.
    owed = rng.permutation(len(space)) / len(space)
    pool = []
    for _ in range(math.ceil(math.ceil(MIN_POOL * share) / share)):
        owed += share
        due = np.flatnonzero(owed >= 1 - 1e-9)[:OPENING]
        others = rng.permutation(np.delete(np.arange(len(space)), due))[:CANDIDATES]
        candidates = np.concatenate([due, others])
        pool.append(candidates[_most_informative(features[candidates], features.var(axis=0), len(due))])
        owed[pool[-1]] -= 1
    return np.array(pool)


def _most_informative(features: Floats, variances: Floats, n_due: int) -> list[int]:
    """The first `n_due` rows, then one by one the row whose rating most reduces the set's uncertainty."""
    # The last column is the intercept, which is unknown too but of no interest. Noise and signal are equal.
    features = np.column_stack([features, np.full(len(features), 10.0)])
    interest = np.append(variances, 0)
    covariances = features.copy()
    chosen: list[int] = []
    for turn in range(OPENING):
        uncertainty = 1 + np.einsum("ij,ij->i", covariances, features)
        gain = covariances**2 @ interest / uncertainty
        gain[chosen] = -1
        pick = turn if turn < n_due else int(gain.argmax())
        covariances -= np.outer(covariances @ features[pick] / uncertainty[pick], covariances[pick])
        chosen.append(pick)
    return chosen
