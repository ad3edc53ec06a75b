"""The right answers in a sex judgement. They stay on the server."""

from functools import lru_cache

import numpy as np

from eigenwalker.arrays import Ints
from eigenwalker.gait.walker_set import Walker, WalkerSet
from eigenwalker.sets.attributes import SEXES
from eigenwalker.text import fold

UNKNOWN, FEMALE, MALE = 0, 1, 2


def sex_named(word: str) -> int:
    return {"female": FEMALE, "male": MALE}.get(SEXES.get(fold(word), ""), UNKNOWN)


def _sex_of(walker: Walker) -> int:
    attributes = {fold(name): str(value) for name, value in walker.attributes.items()}
    return sex_named(attributes.get("sex") or attributes.get("gender", ""))


@lru_cache(maxsize=8)
def right_answers(walker_set: WalkerSet) -> Ints:
    """For each walker the rating that is correct, or 0 if its sex is unknown."""
    return np.array([_sex_of(walker) for walker in walker_set.walkers])
