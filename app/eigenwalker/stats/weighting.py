"""Means over people who have given different numbers of answers."""

import numpy as np

from eigenwalker.arrays import Floats


def weighted_mean(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean along the first axis and its standard error, which is NaN for one person.

    The error is that of a ratio estimator; with equal weights, the usual one.
    """
    n, shares = len(values), weights / weights.sum(axis=0)
    mean = (shares * values).sum(axis=0)
    squares = ((shares * (values - mean)) ** 2).sum(axis=0)
    return mean, np.sqrt(squares * (n / (n - 1) if n > 1 else np.nan))
