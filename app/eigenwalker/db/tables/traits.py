from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
)

from eigenwalker.db.schema import Json, RowId, UtcTime, metadata

# What researchers did to traits, in order. Undoing deletes the row; see `traits.edits`.
trait_edits = Table(
    "trait_edits",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("study_id", RowId, ForeignKey("studies.id", ondelete="CASCADE"), index=True),  # None: the pool.
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE"), nullable=False),
    Column("trait_key", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target_key", Text),
    Column("flipped", Boolean, nullable=False),
    Column("wording", Json),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)

# The three tables below are derived from the ratings; see `traits.summaries`.

# A consenting session's ratings of one trait from one view. It repeats the session's unchanging columns, so
# that a trait is read and filtered without a join.
summaries = Table(
    "summaries",
    metadata,
    Column("trait_key", Text, primary_key=True),
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("view", SmallInteger, primary_key=True),
    Column("set_id", Text, nullable=False),
    Column("study_id", RowId),
    Column("repeated", Boolean, nullable=False),
    Column("age", SmallInteger),
    Column("sex", Text),
    Column("country", Text),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime),
    Column("too_fast", Boolean, nullable=False),
    Column("one_value", Boolean, nullable=False),
    Column("unfinished", Boolean, nullable=False),
    Column("n_ratings", Integer, nullable=False),
    Column("answers", LargeBinary, nullable=False),
    Index(None, "session_id"),
    sqlite_with_rowid=False,
)

trait_versions = Table(
    "trait_versions",
    metadata,
    Column("trait_key", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),  # Grows whenever one of the trait's summaries is written.
)

# However a session is deleted, its rows here lose their id, which tells every worker that the trait changed.
# An exclusion adds such a row.
trait_raters = Table(
    "trait_raters",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="SET NULL")),
    Column("trait_key", Text, nullable=False),
    UniqueConstraint("session_id", "trait_key"),
)
