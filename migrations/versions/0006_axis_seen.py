"""A session notes when its axis was first given out. An earlier one with enough answers may have seen it."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("axis_seen", sa.Integer))
    op.execute(
        "UPDATE sessions SET axis_seen = revision "
        "WHERE (SELECT count(*) FROM answers WHERE answers.session_id = sessions.id) >= 20"
    )
