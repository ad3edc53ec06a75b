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
    text,
    true,
)

from eigenwalker.db.schema import Json, RowId, UtcTime, metadata

sessions = Table(
    "sessions",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("public_id", Text, nullable=False, unique=True),  # The share link, so never exported.
    Column("token_hash", Text, nullable=False),
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE"), nullable=False),
    Column("study_id", RowId, ForeignKey("studies.id", ondelete="CASCADE"), index=True),
    Column("cell", Integer),  # The place in a study's balancing, if the session has one.
    Column("repeated", Boolean, nullable=False),  # Its participant identifier had been used before.
    Column("condition", Text, nullable=False),
    Column("steps", SmallInteger, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("n_trials", Integer, nullable=False),
    Column("answers_final", Boolean, nullable=False),  # Set where later trials depend on earlier answers.
    Column("consent", Boolean, nullable=False),
    Column("age", SmallInteger),
    Column("sex", Text),
    Column("country", Text),
    Column("participant", Text),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime, index=True),
    # Grows with every change to the session's ratings, so that what is derived from them can be cached.
    Column("revision", Integer, nullable=False),
    Column("changed", Boolean, nullable=False, server_default=true()),  # Cleared by `traits.summaries`.
    Column("device", Json),
    Column("trials", LargeBinary, nullable=False),  # See `sessions.trials`.
    Index("ix_sessions_changed", "id", sqlite_where=text("changed = 1"), postgresql_where=text("changed")),
    sqlite_autoincrement=True,
)

scales = Table(
    "scales",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("scale", SmallInteger, primary_key=True),
    Column("attribute", Text, nullable=False),
    Column("low_label", Text, nullable=False),
    Column("high_label", Text, nullable=False),
    Column("trait_key", Text, nullable=False),  # Equal for scales that pool; see `sessions.scale`.
    Column("flipped", Boolean, nullable=False),
    Index(None, "trait_key", "session_id"),
    sqlite_with_rowid=False,
)

ratings = Table(
    "ratings",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("scale", SmallInteger, nullable=False),
    Column("walker", Integer, nullable=False),  # The position in the session's set.
    Column("view", SmallInteger, nullable=False),
    Column("practice", Boolean, nullable=False),
    Column("value", SmallInteger, nullable=False),
    Column("response_ms", Integer),
    Column("hidden_ms", Integer),
    Column("rated_at", UtcTime, nullable=False),
    Column("details", Json),
    sqlite_with_rowid=False,
)
