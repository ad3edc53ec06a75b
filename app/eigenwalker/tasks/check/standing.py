"""How far a session's check has come."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, select

from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.gait.blind_check import State, check_state
from eigenwalker.sessions.answers import part_answers, value_of
from eigenwalker.sessions.store import Session
from eigenwalker.sessions.trials import Part

CHECK = 1  # Its part's number.


@dataclass(frozen=True)
class Standing:
    state: State | Literal["unstarted"]
    answered: int
    hits: int
    blind: bool
    """No route gave the axis out before the last choice or, while the check is not over, has done so yet."""


def begun(session: Session) -> Part | None:
    return next((part for part in session.parts if part.number == CHECK and part.blocks), None)


def standing_of(choices: Sequence[Row[Any]], axis_seen: int | None) -> Standing:
    """From rows of `answers` in their order, and the column of `sessions`."""
    hits = [value_of(row) == row.shown["high_side"] for row in choices]
    state = check_state(hits)
    blind = axis_seen is None or (state != "open" and choices[-1].revision <= axis_seen)
    return Standing(state, len(hits), sum(hits), blind)


def read_standing(connection: Connection, session: Session) -> Standing | None:
    """None in a study that has no check."""
    if begun(session):
        return standing_of(part_answers(connection, session.id, CHECK), session.axis_seen)
    if session.study_id is None or any(part.number == CHECK for part in session.parts):
        return Standing("unstarted", 0, 0, session.axis_seen is None)
    return None


def standings(
    connection: Connection, which: ColumnElement[bool]
) -> Iterator[tuple[Standing, list[Row[*tuple[Any, ...]]]]]:
    """For each of these sessions that has made a choice, with its rows of `answers`."""
    query = select(answers, sessions.c.axis_seen).join_from(sessions, answers)
    rows = connection.execute(query.where(which, answers.c.part == CHECK).order_by(*answers.primary_key))
    for choices in (list(own) for _, own in groupby(rows, attrgetter("session_id"))):
        yield standing_of(choices, choices[0].axis_seen), choices
