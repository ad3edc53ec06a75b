"""Stimulus conditions: which information about its walkers a set keeps (Troje 2008)."""

from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.scramble import invert, scramble_positions
from eigenwalker.gait.space import CACHED_SPACES, Space
from eigenwalker.gait.walker import N_POSE, body_size
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _

Condition = Literal["full", "size_normalised", "kinematics_only", "structure_only", "inverted", "scrambled"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
CONDITION_WORDS: dict[Condition, str] = {
    "size_normalised": _("size normalised"),
    "kinematics_only": _("kinematics only"),
    "structure_only": _("structure only"),
    "inverted": _("inverted"),
    "scrambled": _("scrambled"),
}
# These keep more or less of the information, and each has a space of its own.
INFORMATIVE = CONDITIONS[:4]
# These rearrange every walker in the same way, so their axis is that of the intact walkers.
AS_INTACT = ("full", "inverted", "scrambled")


def apply_condition(
    coefficients: Floats, condition: Condition, seed: int = 0, whole_set: Floats | None = None
) -> Floats:
    """Walkers of shape (n, 226) as the condition shows them. They are the whole set unless that is given.

    `size_normalised` scales each walker's lengths to the set's mean size and leaves ω. After that,
    `kinematics_only` gives all the set's mean pose, and `structure_only` its mean harmonics and ω. Only
    `scrambled` uses the seed.
    """
    whole_set = coefficients if whole_set is None else whole_set
    match condition:
        case "full":
            return coefficients
        case "inverted":
            return invert(coefficients)
        case "scrambled":
            return scramble_positions(coefficients, seed)
        case "size_normalised":
            return _normalise(coefficients, whole_set, shared=slice(0))
        case "kinematics_only":
            return _normalise(coefficients, whole_set, shared=slice(None, N_POSE))
        case "structure_only":
            return _normalise(coefficients, whole_set, shared=slice(N_POSE, None))
    return apply_condition(coefficients, find_condition(condition), seed, whole_set)


def find_condition(typed: str) -> Condition:
    spellings: dict[str, Condition] = {"kinematic": "kinematics_only", "structural": "structure_only"}
    for condition in CONDITIONS:
        if spellings.get(typed, typed.replace("-", "_")) == condition:
            return condition
    raise InvalidInputError(
        f"There is no condition {typed!r}; choose from {', '.join(CONDITIONS)}.", field="condition"
    )


def _normalise(coefficients: Floats, whole_set: Floats, shared: slice) -> Floats:
    """Every walker at the set's mean size, with the set's mean in the `shared` columns."""
    sizes = body_size(whole_set)

    def resized(walkers: Floats, own_sizes: Floats) -> Floats:
        return np.column_stack([walkers[:, :-1] * (sizes.mean() / own_sizes)[:, None], walkers[:, -1]])

    normalised = resized(coefficients, body_size(coefficients))
    normalised[:, shared] = resized(whole_set, sizes)[:, shared].mean(axis=0)
    return normalised


def rated_space(walker_set: WalkerSet, condition: Condition) -> Space:
    """The space in which ratings given under a stimulus condition are analysed. Its walkers are upright."""
    return Space.of(walker_set) if condition in AS_INTACT else _altered_space(walker_set, condition)


@lru_cache(maxsize=CACHED_SPACES)
def _altered_space(walker_set: WalkerSet, condition: Condition) -> Space:
    return Space.from_coefficients(apply_condition(walker_set.coefficients, condition))
