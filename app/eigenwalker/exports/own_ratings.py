"""A session's ratings, for the person who gave them."""

from sqlalchemy import Connection

from eigenwalker.exports.tables import Column, Table
from eigenwalker.rating.ratings import session_ratings
from eigenwalker.rating.result import scale_of
from eigenwalker.rating.sessions import Session

COLUMNS = (
    Column("trial", "integer", "The trial's place in the session, from 0."),
    Column("trait", "text", "The attribute that was rated."),
    Column("low_label", "text", "The label of the value 1."),
    Column("high_label", "text", "The label of the highest value."),
    Column("walker", "text", "The walker's id in its set."),
    Column("view", "integer", "Degrees from frontal."),
    Column("value", "integer", "The rating."),
    Column("response_ms", "integer", "Milliseconds from the walker's first frame to the answer."),
    Column("practice", "boolean", "Practice trials do not count towards the axis."),
    Column("rated_at", "time", "When the server stored the rating."),
)


def own_ratings(connection: Connection, session: Session, simulated: bool) -> Table:
    rows = []
    for row in session_ratings(connection, session.id):
        scale = scale_of(session, row.scale)
        asked = (
            scale.attribute,
            scale.low_label,
            scale.high_label,
            session.walker_set.ids[row.walker],
            row.view,
        )
        rows.append((row.trial, *asked, row.value, row.response_ms, row.practice, row.rated_at))
    return Table("my-ratings", "One row a rating of one session.", COLUMNS, lambda: rows, simulated=simulated)
