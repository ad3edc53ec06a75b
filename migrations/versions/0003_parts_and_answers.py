"""Sessions become sequences of parts, and ratings become answers that are stored with what was shown."""

import struct
from collections import defaultdict
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
JSON = sa.JSON(none_as_null=True)
SESSIONS_AT_ONCE = 1000


def upgrade() -> None:
    _add_columns()
    _create_tables()
    op.execute(
        """INSERT INTO answers (session_id, part, trial, scale, walker, view, practice, open_ended, value,
            response_ms, hidden_ms, answered_at, details, revision)
        SELECT session_id, 0, trial, scale, CASE WHEN NOT answers_final THEN walker END,
            CASE WHEN NOT answers_final THEN view END, practice, false, value,
            response_ms, hidden_ms, rated_at, details, 0
        FROM ratings JOIN sessions ON sessions.id = session_id ORDER BY session_id, trial"""
    )
    op.execute(
        """UPDATE scales SET steps = sessions.steps, condition = sessions.condition
        FROM sessions WHERE sessions.id = session_id"""
    )
    _write_parts(op.get_bind())
    _count_one_session_a_person(op.get_bind())
    op.drop_table("ratings")
    for name in ("steps", "answers_final", "trials"):
        op.drop_column("sessions", name)


def _add_columns() -> None:
    op.add_column("sessions", sa.Column("parts", JSON, nullable=False, server_default="[]"))
    op.add_column("sessions", sa.Column("person", ROW_ID))
    op.add_column(
        "sessions", sa.Column("redirected", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index("ix_sessions_person", "sessions", ["person"])
    op.add_column("scales", sa.Column("steps", sa.SmallInteger(), nullable=False, server_default="0"))
    op.add_column("scales", sa.Column("condition", sa.Text(), nullable=False, server_default=""))


def _create_trial_table(name: str, *columns: sa.Column) -> None:  # type: ignore[type-arg]
    op.create_table(
        name,
        sa.Column("session_id", ROW_ID, nullable=False),
        sa.Column("part", sa.SmallInteger(), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("writer", sa.BigInteger()),
        sa.Column("sequence", sa.BigInteger()),
        *columns,
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], f"fk_{name}_session_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session_id", "part", "trial", name=f"pk_{name}"),
        sqlite_with_rowid=False,
    )


def _create_tables() -> None:
    _create_trial_table("withdrawals")
    _create_trial_table(
        "answers",
        sa.Column("walker", sa.Integer()),
        sa.Column("view", sa.SmallInteger()),
        sa.Column("scale", sa.SmallInteger(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("shown", JSON),
        sa.Column("open_ended", sa.Boolean(), nullable=False),
        sa.Column("value", sa.SmallInteger()),
        sa.Column("content", JSON),
        sa.Column("response_ms", sa.Integer()),
        sa.Column("hidden_ms", sa.Integer()),
        sa.Column("answered_at", sa.DateTime(), nullable=False),
        sa.Column("details", JSON),
    )
    op.create_table(
        "credits_owed",
        sa.Column("session_id", ROW_ID, nullable=False, autoincrement=False),
        sa.Column("study_id", ROW_ID, nullable=False),
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("posting", sa.Text()),
        sa.Column("submission", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("n_trials", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], "fk_credits_owed_study_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session_id", name="pk_credits_owed"),
    )
    op.create_index("ix_credits_owed_study_id", "credits_owed", ["study_id"])


def _write_parts(connection: sa.Connection) -> None:
    stored = sa.text("SELECT id, design FROM studies").columns(design=JSON)
    designs = {row.id: row.design for row in connection.execute(stored)}
    read = sa.text(
        """SELECT id, study_id, cell, seed, steps, n_trials, trials,
            (SELECT count(*) FROM scales WHERE session_id = sessions.id) AS n_scales
        FROM sessions WHERE id > :after ORDER BY id LIMIT :some"""
    )
    write = sa.text("UPDATE sessions SET parts = :parts WHERE id = :id")
    write, after = write.bindparams(sa.bindparam("parts", type_=JSON)), 0
    while rows := connection.execute(read, {"after": after, "some": SESSIONS_AT_ONCE}).all():
        parts = [{"id": row.id, "parts": [_part(row, designs.get(row.study_id, {}))]} for row in rows]
        connection.execute(write, parts)
        after = rows[-1].id


def _part(session: sa.Row, design: dict) -> dict:  # type: ignore[type-arg]
    part = {"task": design.get("task", "rating"), "n_trials": session.n_trials, "number": 0}
    if plan := design.get("form"):
        groups = ["walker", "square"] if plan["stimuli"] == "both" else [plan["stimuli"]]
        stimulus = groups[(session.seed if session.cell is None else session.cell) % len(groups)]
        return part | {"final": True, "data": {"plan": plan, "stimulus": stimulus, "seed": session.seed}}
    runs = groupby(struct.iter_unpack("<HhB?", session.trials), lambda trial: trial[1:])
    blocks = [[[trial[0] for trial in run], *shared, None] for shared, run in runs]
    return part | {"blocks": blocks, "data": {"steps": [session.steps] * session.n_scales}}


def _count_one_session_a_person(connection: sa.Connection) -> None:
    """Until now the first counted. From now on it is the first finished, or until then the furthest."""
    named = sa.text(
        """SELECT id, study_id, participant, consent, n_trials, count(trial) AS n, max(answered_at) AS ended
        FROM sessions LEFT JOIN answers ON session_id = id WHERE participant IS NOT NULL
        GROUP BY id ORDER BY id"""
    )
    mark = sa.text(
        "UPDATE sessions SET person = :person, repeated = :repeated, changed = true WHERE id = :id"
    )
    people = defaultdict(list)
    for row in connection.execute(named).all():
        people[row.study_id, row.participant.casefold()].append(row)
    for own in people.values():
        best = min(own, key=lambda s: (not s.consent, -s.n, s.ended if s.n == s.n_trials else 0))
        person = own[0].id if len(own) > 1 else None
        connection.execute(mark, [{"id": s.id, "person": person, "repeated": s is not best} for s in own])
