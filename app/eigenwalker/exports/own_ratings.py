"""A session's ratings, for the person who gave them."""

from sqlalchemy import Connection

from eigenwalker.exports.pooled import columns
from eigenwalker.sessions.answers import part_answers
from eigenwalker.sessions.columns import RESPONSE_MS, TRIAL, VIEW, WALKER
from eigenwalker.sessions.store import Session
from eigenwalker.tabular.table import Column, Table
from eigenwalker.tasks.rating.result import scale_of

COLUMNS = (
    TRIAL,
    Column("trait", "text", "The attribute, as the session worded it."),
    columns.LOW_LABEL,
    columns.HIGH_LABEL,
    WALKER,
    VIEW,
    Column("value", "integer", "The rating, from 1 at low_label."),
    RESPONSE_MS,
    Column("practice", "boolean", "Practice trials do not count towards the axis."),
    columns.RATED_AT,
)


def own_ratings(connection: Connection, session: Session, simulated: bool) -> Table:
    rows = []
    for row in part_answers(connection, session.id):
        if row.walker is None:
            continue
        scale = scale_of(session, row.scale)
        asked = scale.attribute, scale.low_label, scale.high_label
        shown = session.walker_set.ids[row.walker], row.view
        rows.append((row.trial, *asked, *shown, row.value, row.response_ms, row.practice, row.answered_at))
    return Table("my-ratings", "One row a rating of one session.", COLUMNS, lambda: rows, simulated=simulated)
