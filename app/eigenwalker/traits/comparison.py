"""You and the others: one session beside its class, or else beside the crowd of a public trait."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.axis import DEFAULT_METHOD, Axis, Method
from eigenwalker.sessions.answers import session_ratings
from eigenwalker.sessions.store import Session
from eigenwalker.stats.ratings import Ratings
from eigenwalker.traits.catalogue import trait_with_id
from eigenwalker.traits.means import read_trait
from eigenwalker.traits.pool import open_pool
from eigenwalker.traits.public import public_crowd
from eigenwalker.traits.report import TraitReport, agreement

Others = Literal["class", "gallery"]
# With fewer, the class's axis would be one classmate's.
MIN_OTHERS = 2


@dataclass(frozen=True)
class Comparison:
    """`others` and their `axis` run in the direction of the session's own scale.

    `agreement` is the correlation of the session's ratings with their means, over the walkers that both have.
    """

    group: Others
    others: TraitReport
    axis: Axis
    agreement: float | None


def compare_with_crowd(
    database: Database, session: Session, scale: int = 0, method: Method = DEFAULT_METHOD
) -> Comparison | None:
    """None unless the session's classmates, or the other raters of a public trait, have an axis."""
    if scale >= len(session.scales):
        return None
    with database.read() as connection:
        walkers, values = session_ratings(connection, session.id).on_scale(scale)
    trait_key, flipped = session.scales[scale].pooling(session.walker_set.digest)
    own_means = Ratings.from_long(walkers, [0] * len(values), values, len(session.walker_set)).means
    for group, report in _groups(database, session, trait_key):
        reverse = report.trait.reverses(trait_key, flipped)
        others = replace(report.without(session.id, reverse=reverse), method=method)
        if len(others.session_ids) >= MIN_OTHERS and others.axis:
            return Comparison(group, others, others.axis, agreement(own_means, others.means.adjusted))
    return None


def _groups(database: Database, session: Session, trait_key: str) -> Iterator[tuple[Others, TraitReport]]:
    with database.read() as connection:
        shown = select(studies.c.id).where(studies.c.id == session.study_id, ~studies.c.hides_results)
        study_id = connection.scalar(shown)
    if study_id:
        with open_pool(database, None) as pool:
            study = replace(pool, study_ids=(study_id,))
            trait = trait_with_id(study, trait_key)
            report = read_trait(study, trait) if trait and not trait.hidden else None
        if report:
            yield "class", report
    with suppress(NotFoundError):
        yield "gallery", public_crowd(database, trait_key)
