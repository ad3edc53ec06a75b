"""Who holds a place in a study: those who finished and count, and those who are still active."""

from collections.abc import Iterable, Sequence, Set
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from eigenwalker.db.schema import now, unexpired
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.sessions.answers import N_ANSWERED
from eigenwalker.sessions.counting import set_aside
from eigenwalker.studies.store import Study

_FINISHED = func.coalesce(sessions.c.finished, sessions.c.n_trials == N_ANSWERED)


def is_active(study: Study) -> ColumnElement[bool]:
    since = now() - timedelta(minutes=study.design.abandoned_after_min)
    return func.coalesce(sessions.c.active_at, sessions.c.created_at) > since


def places_taken(connection: Connection, study: Study) -> Sequence[Row[Any]]:
    """One session a person, who is active while any of their sessions is."""
    here, active = sessions.c.study_id == study.id, is_active(study)
    active_people = select(sessions.c.person).where(here, active).correlate(None)
    holds = active | sessions.c.person.in_(active_people) | (sessions.c.consent & _FINISHED)
    taken = select(*sessions.c["id", "cell", "turn", "consent"])
    return connection.execute(taken.where(here, unexpired(sessions), ~set_aside(sessions), holds)).all()


def no_room(study: Study, taken: Set[object], own: Iterable[object] = ()) -> bool:
    """For someone with these `own` sessions, beside those that have `taken` a place."""
    cap = study.design.max_participants
    return cap is not None and len(taken) >= cap and taken.isdisjoint(own)


def is_full(connection: Connection, study: Study, own: Iterable[int] = ()) -> bool:
    taken = places_taken(connection, study) if study.design.max_participants else ()
    return no_room(study, {place.id for place in taken}, own)
