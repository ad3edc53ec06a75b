"""A study's participants."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import ratings, sessions
from eigenwalker.db.tables.studies import recruitments
from eigenwalker.errors import NotFoundError
from eigenwalker.studies.store import Study


def identified_sessions(connection: Connection, study: Study) -> dict[str, list[int]]:
    """Session ids by identifier in `casefold` form. A database's `lower` may know only the letters A to Z."""
    named = select(sessions.c.participant, sessions.c.id).where(sessions.c.participant.is_not(None))
    found = defaultdict(list)
    for identifier, session_id in connection.execute(named.where(sessions.c.study_id == study.id)):
        found[identifier.casefold()].append(session_id)
    return dict(found)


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
        ids = identified_sessions(connection, study).get(identifier.casefold(), [])
        erased = connection.execute(delete(sessions).where(sessions.c.id.in_(ids))).rowcount
    if not erased:
        raise NotFoundError(f"Nobody in this study has the identifier {identifier!r}.", field="participant")
    return erased
