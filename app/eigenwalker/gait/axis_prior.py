"""What a rater may be looking at: the descriptions of the walkers that the default estimator weighs."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.space import Space, per_space, principal_components, standardise
from eigenwalker.gait.walker import mirror


def _compact(columns: Floats) -> Floats:
    vectors, squares = principal_components(columns)
    return np.asarray(vectors * np.sqrt(squares * len(columns) / squares.sum()))


@per_space
def descriptions(space: Space) -> list[tuple[float, Floats]]:
    """Each description's prior probability, and its features, shape (n, any), of total variance 1."""
    symmetric = (space.coefficients + mirror(space.coefficients)) / 2
    return [(1.0, _compact(standardise(symmetric, 0.5)))]
