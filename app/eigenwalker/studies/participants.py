"""A study's participants."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection, Row, delete, insert, select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import credits_owed, recruitments
from eigenwalker.errors import NotFoundError
from eigenwalker.sessions.answers import N_ANSWERED
from eigenwalker.sessions.counting import erase_sessions, set_exclusion
from eigenwalker.sessions.store import own_session
from eigenwalker.studies.store import Study, find_study
from eigenwalker.text import Line

# The columns of `credits_owed`.
_CONSENTING = (
    select(
        *sessions.c["id", "study_id", "participant"],
        *recruitments.c["posting", "submission"],
        *sessions.c["created_at", "n_trials"],
    )
    .outerjoin_from(sessions, recruitments)
    .where(sessions.c.consent)
)


class Exclusion(BaseModel):
    reason: Line


class Person(NamedTuple):
    """A row of the payment list."""

    session: int
    participant: str | None
    posting: str | None
    submission: str | None
    started_at: datetime
    repeated: bool
    n_trials: int
    n_answered: int
    finished: bool
    status: str


def identified_sessions(connection: Connection, study: Study) -> dict[str, list[Row[Any]]]:
    """By identifier in `casefold` form, the oldest first. A database's `lower` may know only A to Z."""
    named = select(*sessions.c["id", "participant", "cell", "turn"]).where(
        sessions.c.participant.is_not(None)
    )
    found = defaultdict(list)
    for session in connection.execute(named.where(sessions.c.study_id == study.id).order_by(sessions.c.id)):
        found[session.participant.casefold()].append(session)
    return dict(found)


def _owed(connection: Connection, study: Study) -> list[Row[*tuple[Any, ...]]]:
    return list(connection.execute(select(credits_owed).where(credits_owed.c.study_id == study.id)))


def roll(connection: Connection, study: Study) -> list[Person]:
    """Each person who consented and how far they got, for paying or crediting them."""
    people: dict[str | int, Person] = {}
    for session, _, identifier, *facts, n_trials in _owed(connection, study):
        progress = False, n_trials, n_trials, True, "finished, withdrew"
        people[identifier.casefold()] = Person._make((session, identifier, *facts, *progress))
    query = _CONSENTING.add_columns(N_ANSWERED, sessions.c.person)
    found = connection.execute(query.where(sessions.c.study_id == study.id, ~sessions.c.repeated))
    for session, _, identifier, *facts, n_trials, n_answered, person in found:
        key, finished = identifier.casefold() if identifier else session, n_answered == n_trials
        if finished or key not in people:
            progress = bool(person), n_trials, n_answered, finished, "finished" if finished else "unfinished"
            people[key] = Person._make((session, identifier, *facts, *progress))
    return sorted(people.values())


def delete_session(database: Database, public_id: str, token: str | None) -> None:
    """For its own participant. One who has earned a study's credit stays on the payment list."""
    with database.write() as connection:
        session = own_session(connection, public_id, token)
        this = sessions.c.id == session.id
        if session.design.gives_credit:
            earned = _CONSENTING.where(this, sessions.c.participant != "", sessions.c.n_trials == N_ANSWERED)
            if row := connection.execute(earned.with_for_update(of=sessions)).first():
                connection.execute(insert(credits_owed).values(tuple(row)))
        erase_sessions(connection, this)


def _find_session(connection: Connection, study: Study, number: int) -> Row[Any]:
    named = select(*sessions.c["id", "person", "participant"]).where(sessions.c.study_id == study.id)
    if 0 < number < 2**63 and (found := connection.execute(named.where(sessions.c.id == number)).first()):
        return found
    raise NotFoundError(f"This study has no session {number}; it may have been erased.", field="session")


def exclude(database: Database, study: Study, number: int, reason: str | None) -> None:
    """Excludes the person who has this session, or without a `reason` includes them again."""
    with database.write() as connection:
        find_study(connection, study.code, lock=True)  # Or they could start another session meanwhile.
        session = _find_session(connection, study, number)
        theirs = sessions.c.person == session.person if session.person else sessions.c.id == session.id
        set_exclusion(connection, reason, theirs)


def erase_by_number(database: Database, study: Study, number: int) -> int:
    """Deletes all sessions of the person who has this one. Returns how many."""
    with database.write() as connection:
        session = _find_session(connection, study, number)
        if session.participant is None:
            return erase_sessions(connection, sessions.c.id == session.id)
    return erase_participant(database, study, session.participant)


def erase_participant(database: Database, study: Study, identifier: str) -> int:
    """Deletes every session under this identifier and its place on the payment list. Returns how many."""
    with database.write() as connection:
        ids = [
            session.id for session in identified_sessions(connection, study).get(identifier.casefold(), [])
        ]
        owed = [
            row.session_id
            for row in _owed(connection, study)
            if row.participant.casefold() == identifier.casefold()
        ]
        erased = erase_sessions(connection, sessions.c.id.in_(ids))
        erased += connection.execute(delete(credits_owed).where(credits_owed.c.session_id.in_(owed))).rowcount
    if not erased:
        raise NotFoundError(f"Nobody in this study has the identifier {identifier!r}.", field="participant")
    return erased
