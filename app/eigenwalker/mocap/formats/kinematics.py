"""Rotations for skeleton formats. A stack of rotation matrices has shape (3, 3, frames)."""

from collections.abc import Iterable

import numpy as np

from eigenwalker.arrays import Floats

IDENTITY = np.eye(3)[..., None]


def turned(rotation: Floats, turns: Iterable[tuple[int, Floats]]) -> Floats:
    """`rotation` followed by each (axis, radians a frame) about its own moving axes."""
    columns = list(rotation.swapaxes(0, 1))
    for axis, radians in turns:
        if radians.any():
            cos, sin = np.cos(radians), np.sin(radians)
            a, b = (axis + 1) % 3, (axis + 2) % 3
            columns[a], columns[b] = cos * columns[a] + sin * columns[b], cos * columns[b] - sin * columns[a]
    return np.stack(np.broadcast_arrays(*columns), axis=1)


def applied(rotation: Floats, vector: Floats) -> Floats:
    """Rotates vectors of shape (3, frames) or (3, 1)."""
    return np.asarray((rotation * vector).sum(axis=1))


def composed(first: Floats, second: Floats) -> Floats:
    return np.asarray((first[:, :, None] * second).sum(axis=1))
