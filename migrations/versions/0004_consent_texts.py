"""Each consenting session names the text that it agreed to.

That is known of earlier ones too: a study's text is frozen once someone joins, and visits had only one.
"""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

VISITS = "My ratings, and what I say about myself, may be used for research."
STUDIES = (
    "Your answers will be stored for this study. Taking part is voluntary, and you may stop at any time."
)


def upgrade() -> None:
    texts = op.create_table(
        "consent_texts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("study_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_consent_texts"),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_consent_texts_study_id", ondelete="CASCADE"
        ),
    )
    op.add_column("sessions", sa.Column("consent_id", sa.Text()))
    connection = op.get_bind()
    sessions = sa.table(
        "sessions", sa.column("study_id"), sa.column("consent", sa.Boolean()), sa.column("consent_id")
    )
    studies = connection.execute(
        sa.select(sa.table("studies", sa.column("id"), sa.column("design", sa.JSON())))
    )
    wordings = {None: VISITS} | {
        study_id: design.get("consent_text") or STUDIES for study_id, design in studies
    }
    for study_id, text in wordings.items():
        text_id = hashlib.sha256(f"{study_id or ''} {text}".encode()).hexdigest()[:12]
        agreed = sessions.update().where(sessions.c.consent, sessions.c.study_id == study_id)
        if connection.execute(agreed.values(consent_id=text_id)).rowcount:
            connection.execute(texts.insert().values(id=text_id, study_id=study_id, text=text))
