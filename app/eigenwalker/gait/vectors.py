"""Geometry on stacks of vectors, shape (..., 3)."""

import numpy as np

from eigenwalker.arrays import Floats

UP = np.array([0.0, 0.0, 1.0])


def dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)[..., None]


def degrees_between(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.degrees(np.arccos(np.clip(dot(unit(first), unit(second)), -1, 1))))


def interpolated(frames: Floats, positions: Floats) -> Floats:
    """Linear interpolation along the first axis, at fractional frame numbers of any shape."""
    before = np.clip(positions.astype(np.intp), 0, len(frames) - 2)
    share = (positions - before).reshape(*positions.shape, *[1] * (frames.ndim - 1))
    first = frames[before]
    return np.asarray(first + share * (frames[before + 1] - first))
