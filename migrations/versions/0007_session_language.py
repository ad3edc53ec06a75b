"""A session notes its language and its scale's direction. Earlier pages were English."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("language", sa.Text))
    op.add_column("sessions", sa.Column("direction", sa.Text))
    op.execute("UPDATE sessions SET language = 'en', direction = 'ltr'")
