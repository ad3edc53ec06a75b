"""Empty sessions now expire. Those that were started before, with no such limit, stay."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute(
        "INSERT INTO site_facts (name, value) "
        "SELECT 'last_lasting_session', CAST(id AS TEXT) FROM sessions ORDER BY sessions.id DESC LIMIT 1"
    )
