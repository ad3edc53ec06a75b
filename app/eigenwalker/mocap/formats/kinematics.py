"""Rotations for skeleton formats. A stack of rotation matrices has shape (3, 3, frames).

Rotations are single precision, whose sines take a tenth of the time and place a joint within a micrometre.
scipy's take over ten times as long as these, and a third of a second to import (benchmarks/recordings.py).
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats

Rotations = NDArray[np.float32]
IDENTITY: Rotations = np.eye(3, dtype=np.float32)[..., None]


def turned(rotation: Rotations, turns: Iterable[tuple[int, Floats]]) -> Rotations:
    """`rotation` followed by each (axis, radians a frame) about its own moving axes."""
    columns = list(rotation.swapaxes(0, 1))
    for axis, radians in turns:
        if np.count_nonzero(radians):
            cos, sin = np.cos(radians, dtype=np.float32), np.sin(radians, dtype=np.float32)
            a, b = (axis + 1) % 3, (axis + 2) % 3
            columns[a], columns[b] = cos * columns[a] + sin * columns[b], cos * columns[b] - sin * columns[a]
    result = np.empty((3, 3, max(column.shape[1] for column in columns)), np.float32)
    result[:, 0], result[:, 1], result[:, 2] = columns
    return result


def applied(rotation: Rotations, vector: Floats) -> Floats:
    """Rotates vectors of shape (3, frames) or (3, 1)."""
    return np.asarray(np.einsum("ijf,jf->if", rotation, vector.astype(np.float32)), np.float64)


def composed(first: Rotations, second: Rotations) -> Rotations:
    return np.asarray(np.einsum("ijf,jkf->ikf", first, second))
