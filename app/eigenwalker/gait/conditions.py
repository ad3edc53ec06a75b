"""Stimulus conditions: which information about its walkers a set keeps (Troje 2008)."""

from typing import Literal, get_args

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.scramble import invert, scramble_positions
from eigenwalker.gait.walker import N_POSE, body_size

Condition = Literal["full", "size_normalised", "kinematics_only", "structure_only", "inverted", "scrambled"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)


def apply_condition(coefficients: Floats, condition: Condition, seed: int = 0) -> Floats:
    """A whole set of walkers, shape (n, 226), as the condition shows it.

    `size_normalised` scales each walker's lengths to the set's mean size and leaves ω. After that,
    `kinematics_only` gives all the set's mean pose, and `structure_only` its mean harmonics and ω. Only
    `scrambled` uses the seed.
    """
    match condition:
        case "full":
            return coefficients
        case "inverted":
            return invert(coefficients)
        case "scrambled":
            return scramble_positions(coefficients, seed)
        case "size_normalised":
            return _normalise_size(coefficients)
        case "kinematics_only":
            return _share(_normalise_size(coefficients), slice(None, N_POSE))
        case "structure_only":
            return _share(_normalise_size(coefficients), slice(N_POSE, None))
    raise InvalidInputError(
        f"There is no condition {condition!r}; choose from {', '.join(CONDITIONS)}.", field="condition"
    )


def _normalise_size(coefficients: Floats) -> Floats:
    sizes = body_size(coefficients)
    return np.column_stack([coefficients[:, :-1] * (sizes.mean() / sizes)[:, None], coefficients[:, -1]])


def _share(coefficients: Floats, columns: slice) -> Floats:
    """Gives every walker the set's mean in these columns."""
    shared = coefficients.copy()
    shared[:, columns] = coefficients[:, columns].mean(axis=0)
    return shared
