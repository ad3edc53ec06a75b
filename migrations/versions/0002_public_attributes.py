"""A set's owner chooses its public attributes. Nobody chose any for the sets published so far."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("walker_sets", sa.Column("public_attributes", sa.JSON(none_as_null=True)))
