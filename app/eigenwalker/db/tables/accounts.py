from sqlalchemy import Column, Table, Text

from eigenwalker.db.schema import RowId, UtcTime, metadata

researchers = Table(
    "researchers",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)
