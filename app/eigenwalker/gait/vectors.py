"""Geometry on stacks of vectors, shape (..., 3)."""

import numpy as np

from eigenwalker.arrays import Floats


def dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)[..., None]
