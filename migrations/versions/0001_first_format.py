"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "password_attempts",
        sa.Column("name_hash", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("first_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name_hash", name="pk_password_attempts"),
    )
    op.create_index("ix_password_attempts_first_at", "password_attempts", ["first_at"])
    op.create_table(
        "researchers",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_researchers"),
        sa.UniqueConstraint("name_key", name="uq_researchers_name_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "site_facts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_site_facts"),
    )
    op.create_table(
        "trait_versions",
        sa.Column("trait_key", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("trait_key", name="pk_trait_versions"),
    )
    op.create_table(
        "credentials",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("researcher_id", ROW_ID, nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["researcher_id"], ["researchers.id"], name="fk_credentials_researcher_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_credentials"),
        sa.UniqueConstraint("token_hash", name="uq_credentials_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_credentials_researcher_id", "credentials", ["researcher_id"])
    op.create_table(
        "walker_sets",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("owner_id", ROW_ID, nullable=True),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.Column("built_in", sa.Boolean(), nullable=False),
        sa.Column("n_walkers", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["researchers.id"], name="fk_walker_sets_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_walker_sets"),
    )
    op.create_table(
        "set_origins",
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("people", sa.JSON(), nullable=False),
        sa.Column("log", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["set_id"], ["walker_sets.id"], name="fk_set_origins_set_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("set_id", name="pk_set_origins"),
    )
    op.create_table(
        "set_uploads",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner_id", ROW_ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("files_done", sa.Integer(), nullable=False),
        sa.Column("files_total", sa.Integer(), nullable=False),
        sa.Column("problems", sa.JSON(), nullable=True),
        sa.Column("set_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("alive_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"], ["researchers.id"], name="fk_set_uploads_owner_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["set_id"], ["walker_sets.id"], name="fk_set_uploads_set_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_set_uploads"),
    )
    op.create_table(
        "studies",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("owner_id", ROW_ID, nullable=True),
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("design", sa.JSON(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("joins_pool", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["researchers.id"], name="fk_studies_owner_id"),
        sa.ForeignKeyConstraint(["set_id"], ["walker_sets.id"], name="fk_studies_set_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_studies"),
        sa.UniqueConstraint("code", name="uq_studies_code"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sessions",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("public_id", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("study_id", ROW_ID, nullable=True),
        sa.Column("cell", sa.Integer(), nullable=True),
        sa.Column("repeated", sa.Boolean(), nullable=False),
        sa.Column("condition", sa.Text(), nullable=False),
        sa.Column("steps", sa.SmallInteger(), nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("n_trials", sa.Integer(), nullable=False),
        sa.Column("answers_final", sa.Boolean(), nullable=False),
        sa.Column("consent", sa.Boolean(), nullable=False),
        sa.Column("age", sa.SmallInteger(), nullable=True),
        sa.Column("sex", sa.Text(), nullable=True),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("participant", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("changed", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("device", sa.JSON(), nullable=True),
        sa.Column("trials", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["set_id"], ["walker_sets.id"], name="fk_sessions_set_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_sessions_study_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sessions"),
        sa.UniqueConstraint("public_id", name="uq_sessions_public_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_sessions_changed",
        "sessions",
        ["id"],
        sqlite_where=sa.text("changed = 1"),
        postgresql_where=sa.text("changed"),
    )
    op.create_index("ix_sessions_expires_at", "sessions", ["expires_at"])
    op.create_index("ix_sessions_study_id", "sessions", ["study_id"])
    op.create_table(
        "study_shares",
        sa.Column("study_id", ROW_ID, nullable=False),
        sa.Column("researcher_id", ROW_ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["researcher_id"], ["researchers.id"], name="fk_study_shares_researcher_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_study_shares_study_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("study_id", "researcher_id", name="pk_study_shares"),
    )
    op.create_table(
        "trait_edits",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("study_id", ROW_ID, nullable=True),
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("trait_key", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("target_key", sa.Text(), nullable=True),
        sa.Column("flipped", sa.Boolean(), nullable=False),
        sa.Column("wording", sa.JSON(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["set_id"], ["walker_sets.id"], name="fk_trait_edits_set_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name="fk_trait_edits_study_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_trait_edits"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_trait_edits_study_id", "trait_edits", ["study_id"])
    op.create_table(
        "ratings",
        sa.Column("session_id", ROW_ID, nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("scale", sa.SmallInteger(), nullable=False),
        sa.Column("walker", sa.Integer(), nullable=False),
        sa.Column("view", sa.SmallInteger(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("value", sa.SmallInteger(), nullable=False),
        sa.Column("response_ms", sa.Integer(), nullable=True),
        sa.Column("hidden_ms", sa.Integer(), nullable=True),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_ratings_session_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session_id", "trial", name="pk_ratings"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "recruitments",
        sa.Column("session_id", ROW_ID, nullable=False),
        sa.Column("posting", sa.Text(), nullable=True),
        sa.Column("submission", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_recruitments_session_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session_id", name="pk_recruitments"),
    )
    op.create_table(
        "scales",
        sa.Column("session_id", ROW_ID, nullable=False),
        sa.Column("scale", sa.SmallInteger(), nullable=False),
        sa.Column("attribute", sa.Text(), nullable=False),
        sa.Column("low_label", sa.Text(), nullable=False),
        sa.Column("high_label", sa.Text(), nullable=False),
        sa.Column("trait_key", sa.Text(), nullable=False),
        sa.Column("flipped", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_scales_session_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session_id", "scale", name="pk_scales"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_scales_trait_key_session_id", "scales", ["trait_key", "session_id"])
    op.create_table(
        "summaries",
        sa.Column("trait_key", sa.Text(), nullable=False),
        sa.Column("session_id", ROW_ID, nullable=False),
        sa.Column("view", sa.SmallInteger(), nullable=False),
        sa.Column("set_id", sa.Text(), nullable=False),
        sa.Column("study_id", ROW_ID, nullable=True),
        sa.Column("repeated", sa.Boolean(), nullable=False),
        sa.Column("age", sa.SmallInteger(), nullable=True),
        sa.Column("sex", sa.Text(), nullable=True),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.Column("too_fast", sa.Boolean(), nullable=False),
        sa.Column("one_value", sa.Boolean(), nullable=False),
        sa.Column("unfinished", sa.Boolean(), nullable=False),
        sa.Column("n_ratings", sa.Integer(), nullable=False),
        sa.Column("answers", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_summaries_session_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("trait_key", "session_id", "view", name="pk_summaries"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_summaries_session_id", "summaries", ["session_id"])
    op.create_table(
        "trait_raters",
        sa.Column("session_id", ROW_ID, nullable=True),
        sa.Column("trait_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session_id"], ["sessions.id"], name="fk_trait_raters_session_id", ondelete="SET NULL"
        ),
        sa.UniqueConstraint("session_id", "trait_key", name="uq_trait_raters_session_id_trait_key"),
    )
