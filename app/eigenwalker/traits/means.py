"""The one reader of pooled ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import select

from eigenwalker.arrays import Floats
from eigenwalker.db.tables.traits import summaries
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.sessions.scale import turned
from eigenwalker.sets.store import load_set
from eigenwalker.stats.ratings import Ratings
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.report import TraitReport
from eigenwalker.traits.summaries import unpack

TRAITS_AT_ONCE = 100


def read_traits(
    pool: Pool, traits: Sequence[Trait], method: Method = DEFAULT_METHOD
) -> Iterator[TraitReport]:
    """Each trait's figures under the pool's filters, in the order given."""
    for start in range(0, len(traits), TRAITS_AT_ONCE):
        some = traits[start : start + TRAITS_AT_ONCE]
        found = pool.connection.execute(
            select(*summaries.c["trait_key", "session_id", "answers"]).where(
                summaries.c.trait_key.in_([key for trait in some for key in trait.keys]),
                pool.summary_condition(),
            )
        )
        by_key: dict[str, tuple[list[int], list[bytes]]] = defaultdict(lambda: ([], []))
        for trait_key, session_id, answers in found.all():
            session_ids, packed = by_key[trait_key]
            session_ids.append(session_id)
            packed.append(answers)
        for trait in some:
            walker_set = load_set(pool.connection, trait.set_id)
            parts = [
                (raters, walkers, turned(values, trait.steps, reverse))
                for key, reverse in trait.keys.items()
                for raters, walkers, values in [unpack(*by_key[key])]
            ]
            raters, walkers, values = map(np.concatenate, zip(*parts, strict=True))
            people = np.unique([session_id for key in trait.keys for session_id in by_key[key][0]])
            ratings = Ratings.from_long(walkers, raters, values, len(walker_set))
            counted = replace(trait, n_raters=len(people), n_ratings=len(values))
            yield TraitReport(counted, walker_set, ratings, people.astype(np.intp), pool.filters, method)


def read_trait(pool: Pool, trait: Trait, method: Method = DEFAULT_METHOD) -> TraitReport:
    return next(read_traits(pool, [trait], method))


def trait_matrix(pool: Pool, traits: Sequence[Trait], *, adjusted: bool = True) -> Floats:
    """Means of shape (walkers, traits), NaN where nobody rated. `adjusted` allows for raters' leniency."""
    if len({trait.set_id for trait in traits}) != 1:
        raise InvalidInputError("A walker × trait table needs traits that share one walker set.", field="set")
    each = (read.ratings for read in read_traits(pool, traits))
    return np.column_stack([ratings.fit.walker_effects if adjusted else ratings.means for ratings in each])
