from sqlalchemy import Boolean, Column, ForeignKey, LargeBinary, Table, Text

from eigenwalker.db.schema import RowId, UtcTime, metadata

walker_sets = Table(
    "walker_sets",
    metadata,
    Column("id", Text, primary_key=True),  # The set's digest.
    Column("name", Text, nullable=False),
    Column("owner_id", RowId, ForeignKey("researchers.id")),
    Column("published", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
