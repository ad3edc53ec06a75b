"""A session's result: the axis of one scale's ratings, and the verdict on them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection

from eigenwalker.arrays import Ints
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Axis, Method, fit_axis
from eigenwalker.gait.conditions import rated_space
from eigenwalker.gait.space import Space
from eigenwalker.gait.verdict import Verdict, judge
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.sessions.answers import session_ratings
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sessions.scale import SessionScale
from eigenwalker.sessions.store import Session
from eigenwalker.sets.store import load_public_part
from eigenwalker.tasks.check.standing import Standing, read_standing

# Keyed by the ratings themselves, so an entry cannot go stale.
_fit = lru_cache(maxsize=16)(fit_axis)
_judge = lru_cache(maxsize=64)(judge)


def scale_of(session: Session, position: int) -> SessionScale:
    if position >= len(session.scales):
        raise NotFoundError(
            _(
                "This session has no scale {number}; it has {n}, counted from 0.",
                number=position,
                n=len(session.scales),
            ),
            field="scale",
        )
    return session.scales[position]


@dataclass(frozen=True)
class Result:
    """The ratings of one scale in trial order, without practice. Nothing is fitted until it is asked for."""

    session: Session
    position: int
    walkers: tuple[int, ...]
    values: tuple[int, ...]
    public_set: WalkerSet
    """With only those attributes that anyone may know."""
    check: Standing | None
    """A session has one check at most, on its first scale."""

    @property
    def scale(self) -> SessionScale:
        return self.session.scales[self.position]

    @property
    def space(self) -> Space:
        return rated_space(self.session.walker_set, self.scale.condition)

    @property
    def n_unrated(self) -> int:
        asked = (trial for trial in self.session.part().trials if trial.walker is not None)
        return sum(trial.scale == self.position and not trial.practice for trial in asked) - len(self.values)

    @property
    def visible(self) -> Ints:
        """The walkers that the result may name or show: of a private set, only those that were rated."""
        return np.arange(len(self.space)) if self.session.set_is_published else np.unique(self.walkers)

    def axis(self, method: Method = DEFAULT_METHOD, components: int = PAPER_COMPONENTS) -> Axis:
        return _fit(self.space, self.walkers, self.values, method, components)

    def verdict(self) -> Verdict:
        return _judge(self.space, self.walkers, self.values)


def read_result(connection: Connection, session: Session, position: int = 0) -> Result:
    scale_of(session, position)
    walkers, values = (
        tuple(each.tolist()) for each in session_ratings(connection, session.id).on_scale(position)
    )
    if len(set(walkers)) < MIN_WALKERS:
        raise ConflictError(
            _(
                "An axis needs ratings of at least {least} walkers; this session has {n}.",
                least=MIN_WALKERS,
                n=len(set(walkers)),
            )
        )
    public_set = load_public_part(connection, session.walker_set.digest)
    check = None if position else read_standing(connection, session)
    return Result(session, position, walkers, values, public_set, check)
