from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text

from eigenwalker.db.schema import Json, RowId, UtcTime, metadata

walker_sets = Table(
    "walker_sets",
    metadata,
    Column("id", Text, primary_key=True),  # The set's digest.
    Column("name", Text, nullable=False),
    Column("owner_id", RowId, ForeignKey("researchers.id")),
    Column("published", Boolean, nullable=False),
    Column("built_in", Boolean, nullable=False, default=False),  # In this release or an earlier one.
    Column("n_walkers", Integer, nullable=False, default=0),
    Column("created_at", UtcTime, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("public_attributes", Json),  # The names that its owner chose when publishing it.
)

# What stays with a set's owner even after it is published.
set_origins = Table(
    "set_origins",
    metadata,
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE"), primary_key=True),
    Column("people", Json, nullable=False),  # Each walker's name in the manifest, by walker id.
    Column("log", LargeBinary, nullable=False),  # See `sets.log`.
)

set_uploads = Table(
    "set_uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner_id", RowId, ForeignKey("researchers.id", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    Column("state", Text, nullable=False),  # See `sets.uploads.UploadState`.
    Column("files_done", Integer, nullable=False),
    Column("files_total", Integer, nullable=False),
    Column("problems", Json),
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE")),
    Column("created_at", UtcTime, nullable=False),
    Column("alive_at", UtcTime, nullable=False),  # A build that stops renewing this has crashed.
)
