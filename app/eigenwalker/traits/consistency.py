"""How far each session agrees with the others and with itself."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
from sqlalchemy import ColumnElement, Connection, select

from eigenwalker.arrays import Floats
from eigenwalker.db.tables.traits import summaries
from eigenwalker.gait.axis import PAPER_COMPONENTS
from eigenwalker.gait.axis_prior import visible_prior
from eigenwalker.gait.space import Space, per_space
from eigenwalker.sessions.counting import set_aside
from eigenwalker.sets.store import load_set
from eigenwalker.stats.consistency import Consistency, TraitRatings, consistency, unit_looks
from eigenwalker.traits.summaries import unpack


@per_space
def looks(space: Space) -> Floats:
    prior = visible_prior(space)
    return unit_looks(prior.blend, prior.cues, space.scores[:, :PAPER_COMPONENTS])


def read_consistency(connection: Connection, scope: ColumnElement[bool]) -> Consistency:
    """Of the sessions whose summaries are in `scope`. Those that do not count are nobody's others."""
    rated = select(*summaries.c["trait_key", "set_id", "session_id", "answers"]).where(scope)
    aside = connection.scalars(select(summaries.c.session_id).where(scope, set_aside(summaries))).all()

    def traits() -> Iterator[TraitRatings]:
        found = connection.execute(rated.order_by(summaries.c.trait_key)).all()
        for (_, set_id), rows in groupby(found, itemgetter(0, 1)):
            _, _, session_ids, packed = zip(*rows, strict=True)
            yield TraitRatings(*unpack(session_ids, packed), looks(Space.of(load_set(connection, set_id))))

    return consistency(traits(), np.array(aside, np.intp))
