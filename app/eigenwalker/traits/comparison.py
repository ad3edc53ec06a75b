"""You and the crowd: one session beside everyone else who rated the same public trait."""

from contextlib import suppress
from dataclasses import dataclass

from eigenwalker.arrays import Floats
from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.axis import Axis
from eigenwalker.sessions.answers import scale_ratings
from eigenwalker.sessions.store import Session
from eigenwalker.stats.ratings import Ratings
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.means import axis_through
from eigenwalker.traits.public import public_crowd
from eigenwalker.traits.report import agreement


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
        own_means = _own_means(database, session, scale)
        return Comparison(crowd.trait, n_others, means, axis, agreement(own_means, means))
    return None


def _own_means(database: Database, session: Session, scale: int) -> Floats:
    with database.read() as connection:
        rows = scale_ratings(connection, session.id, scale)
    walkers, values = [row.walker for row in rows], [row.value for row in rows]
    return Ratings.from_long(walkers, [0] * len(rows), values, len(session.walker_set)).means
