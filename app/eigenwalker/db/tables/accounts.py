from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from eigenwalker.db.schema import RowId, UtcTime, metadata

researchers = Table(
    "researchers",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),  # The name, folded.
    Column("password_hash", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)

# Sign-ins, API tokens and invitations.
credentials = Table(
    "credentials",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    # Empty for an invitation that a command printed.
    Column("researcher_id", RowId, ForeignKey("researchers.id", ondelete="CASCADE"), index=True),
    Column("label", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime),
    sqlite_autoincrement=True,
)

password_attempts = Table(
    "password_attempts",
    metadata,
    Column("name_hash", Text, primary_key=True),
    Column("attempts", Integer, nullable=False),
    Column("first_at", UtcTime, nullable=False, index=True),
)
