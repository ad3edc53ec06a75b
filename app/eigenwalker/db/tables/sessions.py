from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    false,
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
    Column("turn", Integer),  # Its hand of walkers in that cell's group.
    # Where one identifier has several sessions in a study, they share a `person`; see `sessions.counting`.
    Column("person", RowId, index=True),
    Column("repeated", Boolean, nullable=False),
    Column("condition", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("n_trials", Integer, nullable=False),  # Of all parts but open-ended ones.
    Column("consent", Boolean, nullable=False),
    Column("consent_id", Text),  # In `consent_texts`.
    Column("age", SmallInteger),
    Column("sex", Text),
    Column("country", Text),
    Column("language", Text),  # As it was started; None if a program did not say.
    Column("direction", Text),  # In which its scales run from low to high, whatever language follows.
    Column("participant", Text),
    Column("created_at", UtcTime, nullable=False),
    Column("active_at", UtcTime),  # When an answer last changed.
    Column(
        "finished", Boolean
    ),  # For `studies.places`. Unknown from a change until `traits.summaries` comes by.
    Column("expires_at", UtcTime, index=True),
    # Grows with every change to the session's answers, so that what is derived from them can be cached.
    Column("revision", Integer, nullable=False),
    Column("changed", Boolean, nullable=False, server_default=true()),  # Cleared by `traits.summaries`.
    Column("device", Json),
    Column("parts", Json, nullable=False),  # See `sessions.trials`.
    Column("redirected", Boolean, nullable=False, server_default=false()),  # To its study's credit address.
    Column("axis_seen", Integer),  # The `revision` at which its axis was first given out.
    Index("ix_sessions_changed", "id", sqlite_where=text("changed = 1"), postgresql_where=text("changed")),
    sqlite_autoincrement=True,
)

consent_texts = Table(
    "consent_texts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", RowId, ForeignKey("studies.id", ondelete="CASCADE")),
    Column("text", Text, nullable=False),
)

scales = Table(
    "scales",
    metadata,
    Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("scale", SmallInteger, primary_key=True),
    Column("attribute", Text, nullable=False),
    Column("low_label", Text, nullable=False),
    Column("high_label", Text, nullable=False),
    Column("steps", SmallInteger, nullable=False),
    Column("condition", Text, nullable=False),
    Column("trait_key", Text, nullable=False),  # Equal for scales that pool; see `sessions.scale`.
    Column("flipped", Boolean, nullable=False),
    Index(None, "trait_key", "session_id"),
    sqlite_with_rowid=False,
)


def _last_change() -> list[Column[Any]]:
    """A trial, and who last changed its answer at which of the session's revisions; see `sessions.saving`."""
    return [
        Column("session_id", RowId, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
        Column("part", SmallInteger, primary_key=True),
        Column("trial", Integer, primary_key=True),
        Column("revision", Integer, nullable=False),
        Column("writer", BigInteger),
        Column("sequence", BigInteger),
    ]


withdrawals = Table("withdrawals", metadata, *_last_change(), sqlite_with_rowid=False)

answers = Table(
    "answers",
    metadata,
    *_last_change(),
    # What was shown, as in `sessions.trials.Trial`.
    Column("walker", Integer),
    Column("view", SmallInteger),
    Column("scale", SmallInteger, nullable=False),
    Column("practice", Boolean, nullable=False),
    Column("shown", Json),
    Column(
        "open_ended", Boolean, nullable=False
    ),  # Its part is, so it is not among the session's `n_trials`.
    Column("value", SmallInteger),
    Column("content", Json),  # In place of `value`, an answer that is no button's number.
    Column("response_ms", Integer),
    Column("hidden_ms", Integer),
    Column("answered_at", UtcTime, nullable=False),
    Column("details", Json),
    sqlite_with_rowid=False,
)
