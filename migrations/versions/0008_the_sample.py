"""Exclusions, hidden results, and what tells whether a session still holds its place in a study."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "exclusions",
        sa.Column("session_id", ROW_ID),
        sa.Column("reason", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("session_id", name="pk_exclusions"),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_exclusions_session_id", ondelete="CASCADE"
        ),
    )
    op.add_column(
        "studies", sa.Column("hides_results", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("sessions", sa.Column("turn", sa.Integer))
    op.add_column("sessions", sa.Column("active_at", sa.DateTime))
    op.add_column("sessions", sa.Column("finished", sa.Boolean))
    op.execute(
        "UPDATE sessions SET active_at = "
        "(SELECT max(answered_at) FROM answers WHERE session_id = sessions.id) WHERE study_id IS NOT NULL"
    )
