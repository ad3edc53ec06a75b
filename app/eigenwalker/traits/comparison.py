"""You and the crowd: one session beside everyone else who rated the same public trait."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.axis import MIN_WALKERS, Axis, mean_ratings
from eigenwalker.gait.regression import correlations
from eigenwalker.rating.ratings import session_ratings
from eigenwalker.rating.sessions import Session
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.means import axis_through
from eigenwalker.traits.public import public_crowd


@dataclass(frozen=True)
class Comparison:
    """`means` and `axis` are those of the others, turned to run in the direction of the session's own scale.

    `agreement` is the correlation of the session's ratings with `means`, over the walkers that both have.
    """

    trait: Trait
    n_others: int
    means: Floats
    axis: Axis
    agreement: float | None


def compare_with_crowd(database: Database, session: Session, scale: int = 0) -> Comparison | None:
    """None unless the scale belongs to a public trait whose other raters have an axis."""
    own = session.scales[scale]
    trait_key = own.trait_key(session.walker_set.digest, session.condition, session.design.steps)
    with suppress(NotFoundError, ConflictError):
        crowd = public_crowd(database, trait_key)
        n_others, means = crowd.without(session.id)
        if crowd.trait.reverses(trait_key, own.flipped):
            means = crowd.trait.steps + 1 - means
        axis = axis_through(means, crowd.walker_set, crowd.trait.condition)
        return Comparison(crowd.trait, n_others, means, axis, _agreement(database, session, scale, means))
    return None


def _agreement(database: Database, session: Session, scale: int, means: Floats) -> float | None:
    with database.read() as connection:
        rows = session_ratings(connection, session.id)
    shared = [
        row for row in rows if row.scale == scale and not row.practice and np.isfinite(means[row.walker])
    ]
    walkers, values = mean_ratings([row.walker for row in shared], [row.value for row in shared])
    if len(walkers) < MIN_WALKERS or min(np.ptp(values), np.ptp(means[walkers])) < 1e-6:
        return None
    return float(correlations(values, means[walkers]))
