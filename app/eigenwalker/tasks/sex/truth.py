"""The right answers in a sex judgement. They stay on the server."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from eigenwalker.arrays import Ints
from eigenwalker.gait.walker_set import Walker, WalkerSet
from eigenwalker.sessions.scale import SessionScale, turned
from eigenwalker.sets.attributes import SEXES
from eigenwalker.text import fold

UNKNOWN, FEMALE, MALE = 0, 1, 2
_NAMED = {word: FEMALE if sex == "female" else MALE for word, sex in SEXES.items()}
_NAMED |= dict.fromkeys(
    fold("weiblich Frau femme féminin mujer femenino 女 女性 女人 أنثى امرأة").split(), FEMALE
)
_NAMED |= dict.fromkeys(
    fold("männlich Mann homme masculin hombre masculino 男 男性 男人 ذكر رجل").split(), MALE
)


def sex_named(word: str) -> int:
    return _NAMED.get(fold(word), UNKNOWN)


def _sex_of(walker: Walker) -> int:
    attributes = {fold(name): str(value) for name, value in walker.attributes.items()}
    return sex_named(attributes.get("sex") or attributes.get("gender", ""))


@lru_cache(maxsize=8)
def right_answers(walker_set: WalkerSet) -> Ints:
    """For each walker the rating that is correct, or 0 if its sex is unknown."""
    return np.array([_sex_of(walker) for walker in walker_set.walkers])


def sex_score(
    walker_set: WalkerSet, scale: SessionScale, walkers: Sequence[int], values: Sequence[int]
) -> dict[str, int] | None:
    """On a scale from one sex to the other: how many ratings were on the half of the walker's own sex."""
    low, high = sex_named(scale.low_label), sex_named(scale.high_label)
    if {low, high} != {FEMALE, MALE}:
        return None
    towards_male = turned(np.array(values), scale.steps, low == MALE) - (scale.steps + 1) / 2
    right = right_answers(walker_set)[list(walkers)]
    counted = (right != UNKNOWN) & (towards_male != 0)
    correct = counted & ((towards_male > 0) == (right == MALE))
    return {"correct": int(correct.sum()), "of": int(counted.sum())} if counted.any() else None
