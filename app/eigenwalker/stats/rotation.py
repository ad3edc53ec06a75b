"""Rotations of a loading matrix, shape (traits, factors), towards simple structure."""

from itertools import combinations

import numpy as np

from eigenwalker.arrays import Floats

MAX_SWEEPS = 200
PROMAX_POWER = 4


def varimax(loadings: Floats) -> Floats:
    """Kaiser's (1958) varimax with rows normalised, as SPSS and R do by default.

    Each pair of factors is turned by its best angle in closed form. Unlike gradient methods, this does not
    stall when two equal clusters of traits put the unrotated solution on a stationary point.
    """
    lengths = np.maximum(np.linalg.norm(loadings, axis=1), 1e-12)
    factors = loadings.T / lengths
    for _ in range(MAX_SWEEPS):
        largest = 0.0
        for a, b in combinations(range(len(factors)), 2):
            plane = factors[a] + 1j * factors[b]
            squares = plane**2
            angle = float(np.angle(squares @ squares - squares.sum() ** 2 / len(plane))) / 4
            plane *= np.exp(-1j * angle)
            factors[a], factors[b] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-9:
            break
    return np.asarray((factors * lengths).T)


def promax(loadings: Floats) -> tuple[Floats, Floats]:
    """The pattern matrix and the factors' correlations, by Hendrickson and White (1964) with power 4."""
    start = varimax(loadings)
    transform = np.linalg.lstsq(start, start * np.abs(start) ** (PROMAX_POWER - 1))[0]
    inverse = np.linalg.inv(transform)
    lengths = np.linalg.norm(inverse, axis=1)
    inverse /= lengths[:, None]
    return start @ transform * lengths, inverse @ inverse.T
