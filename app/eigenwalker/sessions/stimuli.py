"""The walkers of a set as a session shows them."""

from functools import lru_cache

from eigenwalker.arrays import Floats
from eigenwalker.gait.conditions import Condition, apply_condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.store import Session


@lru_cache(maxsize=16)
def shown(walker_set: WalkerSet, condition: Condition, seed: int = 0) -> Floats:
    """Coefficients of shape (n, 226) under a stimulus condition."""
    return apply_condition(walker_set.coefficients, condition, seed)


def differs_by_session(condition: Condition) -> bool:
    return condition == "scrambled"


def shown_in(session: Session, condition: Condition) -> Floats:
    return shown(session.walker_set, condition, session.seed if differs_by_session(condition) else 0)
