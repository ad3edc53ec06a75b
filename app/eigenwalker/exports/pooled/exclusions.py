"""Who was excluded, and why."""

from sqlalchemy import case, select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import exclusions, studies
from eigenwalker.exports.pooled.sessions import REASON
from eigenwalker.sessions.columns import SESSION
from eigenwalker.tabular.table import Column, Table
from eigenwalker.traits.pool import Pool

STUDY = Column(
    "study", "text", "The study's code. It and the reason are empty for another researcher's study."
)


def exclusions_table(pool: Pool) -> Table:
    is_shown = allowed(pool.researcher_id, "see study")
    query = (
        select(sessions.c.id, case((is_shown, studies.c.code)), case((is_shown, exclusions.c.reason)))
        .select_from(exclusions.join(sessions).join(studies))
        .where(pool.scope(sessions, repeats=True))
        .order_by(sessions.c.id)
    )
    description = "One row an excluded session, whatever the filters."
    return Table(
        "exclusions",
        description,
        (SESSION, STUDY, REASON),
        lambda: map(tuple, pool.connection.execute(query)),
    )
