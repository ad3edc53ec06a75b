"""Who took part in a study, for paying or crediting them."""

from sqlalchemy import Connection

from eigenwalker.db.facts import is_simulated
from eigenwalker.exports.pooled.sessions import RECRUITMENT, SESSION
from eigenwalker.studies.participants import roll
from eigenwalker.studies.store import Study
from eigenwalker.tabular.table import Column, Table

COLUMNS = (
    SESSION,
    Column("participant", "text", "The recruitment identifier."),
    *RECRUITMENT,
    Column("started_at", "time", "When the person agreed to take part."),
    Column("repeated", "boolean", "The identifier had been used before, so the results leave this one out."),
    Column("n_trials", "integer", "The session's trials, practice included."),
    Column("n_answered", "integer", "How many of them have an answer."),
    Column("finished", "boolean", "Every trial has an answer."),
)


def roll_table(connection: Connection, study: Study) -> Table:
    rows = roll(connection, study)
    description = "One row for each session that consented."
    return Table("identifiers", description, COLUMNS, lambda: rows, simulated=is_simulated(connection))
