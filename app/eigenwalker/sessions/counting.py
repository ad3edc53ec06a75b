"""Who counts: of a person's consenting sessions in a study the first finished, or until then the furthest.

None of them does while the study's owner excludes the person.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, func, insert, literal, select, update

from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.db.tables.studies import exclusions
from eigenwalker.db.tables.traits import trait_raters
from eigenwalker.sessions.answers import N_ANSWERED


def is_excluded(table: Table) -> ColumnElement[bool]:
    session_id = table.c.id if table is sessions else table.c.session_id
    return session_id.in_(select(exclusions.c.session_id).correlate(None))


def set_aside(table: Table) -> ColumnElement[bool]:
    """On `sessions` or `summaries`: the rows that exports keep, marked, and that no figure uses."""
    return table.c.repeated | is_excluded(table)


COUNTS = (sessions.c.consent & ~set_aside(sessions)).label("counts")
IS_EXCLUDED = is_excluded(sessions).label("excluded")
EXCLUSION_REASON = (
    select(exclusions.c.reason).where(exclusions.c.session_id == sessions.c.id).scalar_subquery()
).label("exclusion_reason")

_LAST_ANSWER = select(func.max(answers.c.answered_at)).where(answers.c.session_id == sessions.c.id)
_STANDINGS = select(
    *sessions.c["id", "person", "consent", "repeated", "n_trials"],
    N_ANSWERED,
    _LAST_ANSWER.scalar_subquery().label("last_answer"),
)


def _standing(session: Row[*tuple[Any, ...]]) -> tuple[Any, ...]:
    """The least counts. A finished session keeps its place, even if one of its answers is changed later."""
    if session.n_answered == session.n_trials:
        return not session.consent, 0, session.repeated, session.last_answer, session.id
    return not session.consent, 1, -session.n_answered, session.id


def recount(connection: Connection, people: Collection[int | None]) -> None:
    """Marks all sessions but one of each `sessions.person` as repeated."""
    if not (known := [person for person in people if person]):
        return
    found = connection.execute(_STANDINGS.where(sessions.c.person.in_(known))).all()
    best = {session.person: session.id for session in sorted(found, key=_standing, reverse=True)}
    if wrong := [session.id for session in found if session.repeated == (best[session.person] == session.id)]:
        swap = update(sessions).where(sessions.c.id.in_(wrong))
        marks = {"repeated": sessions.c.id.not_in(best.values()), "revision": sessions.c.revision + 1}
        connection.execute(swap.values(**marks, changed=True))


def _lock(connection: Connection, *which: ColumnElement[bool]) -> list[int]:
    """In the order in which saving locks them: in any other, Postgres could deadlock."""
    return list(
        connection.scalars(select(sessions.c.id).where(*which).order_by(sessions.c.id).with_for_update())
    )


def set_exclusion(connection: Connection, reason: str | None, *which: ColumnElement[bool]) -> None:
    """Excludes these sessions, or without a `reason` includes them again."""
    these = sessions.c.id.in_(ids := _lock(connection, *which))
    connection.execute(delete(exclusions).where(exclusions.c.session_id.in_(ids)))
    if reason:
        marks = select(sessions.c.id, literal(reason)).where(these)
        connection.execute(insert(exclusions).from_select(["session_id", "reason"], marks))
    # These two tell every worker to drop what it has kept of the sessions and of their traits.
    connection.execute(update(sessions).where(these).values(revision=sessions.c.revision + 1))
    traits = select(scales.c.trait_key).where(scales.c.session_id.in_(ids))
    connection.execute(insert(trait_raters).from_select(["trait_key"], traits))


def erase_sessions(connection: Connection, *which: ColumnElement[bool]) -> int:
    """Deletes sessions and says how many. Where a person has another one left, that counts from now on."""
    _lock(connection, *which)
    people = connection.scalars(delete(sessions).where(*which).returning(sessions.c.person)).all()
    recount(connection, people)
    return len(people)
