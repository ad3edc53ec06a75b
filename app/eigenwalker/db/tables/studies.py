from sqlalchemy import Boolean, Column, ForeignKey, Table, Text

from eigenwalker.db.schema import Json, RowId, UtcTime, metadata

studies = Table(
    "studies",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("owner_id", RowId, ForeignKey("researchers.id")),
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE"), nullable=False),
    Column("design", Json, nullable=False),
    Column("joins_pool", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)
