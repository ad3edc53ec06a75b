"""Who took part in a study, for paying or crediting them."""

from sqlalchemy import Connection

from eigenwalker.db.facts import is_simulated
from eigenwalker.exports.pooled.sessions import RECRUITMENT
from eigenwalker.sessions.columns import SESSION
from eigenwalker.studies.participants import roll
from eigenwalker.studies.store import Study
from eigenwalker.tabular.table import Column, Table

COLUMNS = (
    SESSION,
    Column("participant", "text", "The recruitment identifier."),
    *RECRUITMENT,
    Column("started_at", "time", "When the person agreed to take part."),
    Column("repeated", "boolean", "The person started more than once; this is the session that counts."),
    Column("n_trials", "integer", "The session's trials, practice included."),
    Column("n_answered", "integer", "How many of them have an answer."),
    Column("finished", "boolean", "Every trial was answered."),
    Column("status", "text", "unfinished, finished, or 'finished, withdrew' if they deleted their answers."),
)


def roll_table(connection: Connection, study: Study) -> Table:
    rows = roll(connection, study)
    description = "One row for each person who consented."
    return Table("identifiers", description, COLUMNS, lambda: rows, simulated=is_simulated(connection))
