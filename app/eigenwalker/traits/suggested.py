"""How far each of the site's suggested traits is from the gallery."""

from typing import NamedTuple

from sqlalchemy import func, select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.traits import summaries
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.suggestions import SUGGESTIONS
from eigenwalker.sets.store import visitor_set
from eigenwalker.traits.edits import Edits
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.public import MIN_RATERS, take_in_new_ratings

SUGGESTED_STEPS = 6


class WantedTrait(NamedTuple):
    scale: Scale
    more_raters: int
    """0 for a trait that only waits to be published."""


def wanted_traits(database: Database) -> list[WantedTrait]:
    """The suggestions that are neither public nor hidden. Nothing here was typed by a visitor."""
    take_in_new_ratings(database)
    with database.snapshot() as connection:
        set_id, edits, found = visitor_set(connection).digest, Edits.load(connection), []
        in_pool = select(summaries.c.session_id).distinct().where(Pool(connection, None).summary_condition())
        for scale in SUGGESTIONS:
            root = edits.root(scale.trait_key(set_id, "full", SUGGESTED_STEPS))[0]
            raters = in_pool.where(summaries.c.trait_key.in_(edits.members(root))).limit(MIN_RATERS)
            more = (
                MIN_RATERS
                - connection.execute(select(func.count()).select_from(raters.subquery())).scalar_one()
            )
            if not edits.latest(root, "hide") and (more or not edits.latest(root, "publish")):
                found.append(WantedTrait(scale, more))
    return found
