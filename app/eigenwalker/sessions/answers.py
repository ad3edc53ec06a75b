"""Answers, the only truth. All that reads single answers reads them here."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Row, bindparam, func, select

from eigenwalker.arrays import Floats, Ints
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.sessions.trials import MAIN

IS_RATING = answers.c.walker.is_not(None)
# For a query on `sessions`: a session is finished when this reaches its `n_trials`.
N_ANSWERED = (
    select(func.count())
    .where(answers.c.session_id == sessions.c.id, ~answers.c.open_ended)
    .correlate(sessions)
    .scalar_subquery()
    .label("n_answered")
)

_OF_PART = (
    select(answers)
    .where(answers.c.session_id == bindparam("id"), answers.c.part == bindparam("part"))
    .order_by(answers.c.trial)
)
_VALUES = _OF_PART.with_only_columns(*answers.c["trial", "value", "content"])
_RATINGS = (
    select(*answers.c["session_id", "scale", "view", "walker", "value", "response_ms"])
    .where(answers.c.session_id.in_(bindparam("ids", expanding=True)), IS_RATING, ~answers.c.practice)
    .order_by(*answers.primary_key)
)


class Rated(NamedTuple):
    """A session's ratings in trial order, without practice. A missing response time is NaN."""

    scales: Ints
    views: Ints
    walkers: Ints
    values: Ints
    response_ms: Floats

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]] = ()) -> "Rated":
        _, *whole, response_ms = list(zip(*rows, strict=True)) or [()] * len(_RATINGS.selected_columns)
        scales, views, walkers, values = np.array(whole, np.intp)
        return cls(scales, views, walkers, values, np.array(response_ms, float))

    def on_scale(self, scale: int) -> tuple[Ints, Ints]:
        """Walkers and values."""
        return self.walkers[self.scales == scale], self.values[self.scales == scale]


def read_ratings(connection: Connection, session_ids: Collection[int]) -> Iterator[tuple[int, Rated]]:
    """For each of these sessions that has any."""
    rows = connection.execute(_RATINGS, {"ids": list(session_ids)}).all()
    return ((session_id, Rated.of(list(own))) for session_id, own in groupby(rows, itemgetter(0)))


def session_ratings(connection: Connection, session_id: int) -> Rated:
    return Rated.of(connection.execute(_RATINGS, {"ids": [session_id]}).all())


def part_answers(connection: Connection, session_id: int, part: int = MAIN) -> Sequence[Row[Any]]:
    """Whole rows in trial order, practice included. `value_of` gives a row's answer."""
    return connection.execute(_OF_PART, {"id": session_id, "part": part}).all()


def part_values(connection: Connection, session_id: int, part: int = MAIN) -> dict[int, Any]:
    """The answers by trial."""
    return {row.trial: value_of(row) for row in connection.execute(_VALUES, {"id": session_id, "part": part})}


def value_columns(value: object) -> dict[str, object]:
    """A button's number has a column to itself, which keeps a million ratings small and quick to read."""
    return {"value": value} if type(value) is int and 0 <= value < 2**15 else {"content": {"value": value}}


def value_of(row: Row[Any]) -> Any:
    return row.content["value"] if row.value is None else row.value
