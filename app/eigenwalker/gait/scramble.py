"""Inversion and scrambling, which keep each dot's own motion and take away the upright body.

Each function takes walkers of shape (..., 226) and is linear in them, so it may be applied to a walker and to
the steps of its axes separately. One seed gives every walker the same layout.
"""

import random

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.walker import HEAD, JOINTS, LEFT_ANKLE, RIGHT_ANKLE, assemble, shift_phase, terms

# Scrambled dots land in a box as tall as the walker, and this share of that height wide and deep.
BOX_WIDTH = 0.4


def uniform(seed: int, purpose: str, rows: int, columns: int) -> Floats:
    """Numbers from 0 to 1. Asking for more rows leaves the first ones as they were.

    Python promises this stream for every release, which numpy's generators do not.
    """
    stream = random.Random(f"{purpose} {seed}")
    return np.array([stream.random() for _ in range(rows * columns)]).reshape(rows, columns)


def _ankles_and_head(pose_terms: Floats) -> tuple[Floats, Floats]:
    """Their mean heights, each of shape (..., 1)."""
    heights = pose_terms[..., 0, :, 2]
    return heights[..., [LEFT_ANKLE, RIGHT_ANKLE]].mean(axis=-1, keepdims=True), heights[..., [HEAD]]


def invert(coefficients: Floats) -> Floats:
    """Upside down, facing the same way and in the same place: the head and the ankles trade heights."""
    ankles, head = _ankles_and_head(terms(coefficients))
    flipped = terms(coefficients) * [1.0, 1.0, -1.0]
    flipped[..., 0, :, 2] += ankles + head
    return assemble(flipped, coefficients[..., -1])


def scramble_positions(coefficients: Floats, seed: int) -> Floats:
    """Each joint moves as before, about a random place between the ankles' and the head's height."""
    moved = terms(coefficients).copy()
    ankles, head = _ankles_and_head(moved)
    places = (uniform(seed, "positions", len(JOINTS), 3) - [0.5, 0.5, 0]) * [BOX_WIDTH, BOX_WIDTH, 1]
    moved[..., 0, :, :] = places * (head - ankles)[..., None]
    moved[..., 0, :, 2] += ankles
    return assemble(moved, coefficients[..., -1])


def scramble_phases(coefficients: Floats, seed: int) -> Floats:
    """Each joint keeps its path, and starts at a random point of it."""
    return shift_phase(coefficients, 2 * np.pi * uniform(seed, "phases", len(JOINTS), 1)[:, 0])
