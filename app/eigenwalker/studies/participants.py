"""A study's participants."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, delete, func, or_, select

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now
from eigenwalker.db.tables.rating import ratings, sessions
from eigenwalker.db.tables.studies import recruitments
from eigenwalker.errors import NotFoundError
from eigenwalker.studies.store import Study


def counted_in(study_id: int) -> ColumnElement[bool]:
    """A condition on `sessions`: those that enter a study's results."""
    return and_(sessions.c.study_id == study_id, sessions.c.consent, ~sessions.c.repeated)


def unexpired() -> ColumnElement[bool]:
    return or_(sessions.c.expires_at.is_(None), sessions.c.expires_at > now())


def identified_as(study_id: int, *identifiers: str) -> ColumnElement[bool]:
    """A condition on `sessions`: a study's sessions under these identifiers, in any letter case."""
    same = func.lower(sessions.c.participant).in_([func.lower(each) for each in identifiers])
    return and_(sessions.c.study_id == study_id, same)


def roll(connection: Connection, study: Study) -> Sequence[Sequence[Any]]:
    """Who consented and how far they got, for paying or crediting them."""
    answered = select(func.count()).where(ratings.c.session_id == sessions.c.id).scalar_subquery()
    return connection.execute(
        select(
            *sessions.c["id", "participant"],
            *recruitments.c["posting", "submission"],
            *sessions.c["created_at", "repeated", "n_trials"],
            answered,
            answered == sessions.c.n_trials,
        )
        .outerjoin_from(sessions, recruitments)
        .where(sessions.c.study_id == study.id, sessions.c.consent)
        .order_by(sessions.c.id)
    ).all()


def erase_participant(database: Database, study: Study, identifier: str) -> int:
    """Deletes every session under this identifier, and returns how many there were."""
    with database.write() as connection:
        erased = connection.execute(delete(sessions).where(identified_as(study.id, identifier))).rowcount
    if not erased:
        raise NotFoundError(f"Nobody in this study has the identifier {identifier!r}.", field="participant")
    return erased
