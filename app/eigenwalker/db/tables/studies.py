from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text, false

from eigenwalker.db.schema import Json, RowId, UtcTime, metadata

studies = Table(
    "studies",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("title", Text, nullable=False, default=""),
    # Empty for a study that a command made for the whole installation.
    Column("owner_id", RowId, ForeignKey("researchers.id")),
    Column("set_id", Text, ForeignKey("walker_sets.id", ondelete="CASCADE"), nullable=False),
    Column("design", Json, nullable=False),
    Column("is_open", Boolean, nullable=False, default=True),
    Column("joins_pool", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("hides_results", Boolean, nullable=False, server_default=false()),
    sqlite_autoincrement=True,
)

study_shares = Table(
    "study_shares",
    metadata,
    Column("study_id", RowId, ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True),
    Column("researcher_id", RowId, ForeignKey("researchers.id", ondelete="CASCADE"), primary_key=True),
)

# What a recruitment platform passed besides the participant's own identifier.
recruitments = Table(
    "recruitments",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("posting", Text),
    Column("submission", Text),
)

# All of a person's sessions are excluded together; see `sessions.counting`.
exclusions = Table(
    "exclusions",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("reason", Text, nullable=False),
)

# All that stays of a finished session that its participant has deleted: what it takes to pay them.
credits_owed = Table(
    "credits_owed",
    metadata,
    Column("session_id", RowId, primary_key=True, autoincrement=False),
    Column("study_id", RowId, ForeignKey("studies.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("participant", Text, nullable=False),
    Column("posting", Text),
    Column("submission", Text),
    Column("created_at", UtcTime, nullable=False),
    Column("n_trials", Integer, nullable=False),
)
