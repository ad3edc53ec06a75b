"""The texts that the pool's raters agreed to."""

from sqlalchemy import case, select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.tables.sessions import consent_texts, sessions
from eigenwalker.db.tables.studies import studies
from eigenwalker.tabular.table import Column, Table
from eigenwalker.traits.pool import Pool

CONSENT_ID = Column("consent_id", "text", "Names the text that the rater agreed to, in the table `consent`.")
TEXT = Column("consent_text", "text", "The text, in Markdown. Empty for another researcher's study.")


def consent_table(pool: Pool) -> Table:
    agreed = select(sessions.c.consent_id).where(pool.session_condition(repeats=True))
    own_studies = select(studies.c.id).where(allowed(pool.researcher_id, "see study"))
    is_shown = consent_texts.c.study_id.is_(None) | consent_texts.c.study_id.in_(own_studies)
    query = select(consent_texts.c.id, case((is_shown, consent_texts.c.text))).order_by(consent_texts.c.id)
    return Table(
        "consent",
        "One row for each text that raters agreed to.",
        (CONSENT_ID, TEXT),
        lambda: map(tuple, pool.connection.execute(query.where(consent_texts.c.id.in_(agreed)))),
    )
