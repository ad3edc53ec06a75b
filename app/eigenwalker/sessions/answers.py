"""Ratings, the only truth: saving, withdrawing and reading them."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, FiniteFloat, StrictInt, StringConstraints
from sqlalchemy import Connection, Executable, Row, bindparam, delete, select, true, tuple_, update

from eigenwalker.db.bulk import json_rows
from eigenwalker.db.database import INSERTS
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import ratings, sessions
from eigenwalker.errors import ConflictError, EigenwalkerError, InvalidInputError, NotFoundError
from eigenwalker.sessions.store import require_live, require_token
from eigenwalker.sessions.trials import trial_at

# Longer times are stored as this, 24 days: a tab left open for a month still gave a rating.
MAX_MS = 2**31 - 1

Milliseconds = Annotated[FiniteFloat, Field(ge=0, strict=True)]
DetailName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]


class Answer(BaseModel):
    value: StrictInt = Field(ge=1, description="From 1, the low label, to the session's steps.")
    response_ms: Milliseconds | None = Field(None, description="Not counting time while the page was hidden.")
    hidden_ms: Milliseconds | None = None
    details: dict[DetailName, FiniteFloat] | None = Field(
        None, max_length=16, description="Measurements of how the trial was shown."
    )


class Change(NamedTuple):
    """An answer to a trial, or with `answer=None` its withdrawal."""

    public_id: str
    token: str | None
    trial: int
    answer: Answer | None


# The lock keeps a session from being deleted, or changed by another worker, until the commit.
_LOCK_SESSIONS = (
    select(
        *sessions.c[
            "id", "public_id", "token_hash", "steps", "n_trials", "answers_final", "expires_at", "trials"
        ]
    )
    .where(sessions.c.public_id.in_(bindparam("public_ids", expanding=True)))
    .order_by(sessions.c.id)
    .with_for_update(key_share=True)
)
_OF_SESSION = select(ratings).where(ratings.c.session_id == bindparam("id")).order_by(ratings.c.trial)
_BUMP_REVISIONS = (
    update(sessions)
    .where(sessions.c.id.in_(bindparam("ids", expanding=True)))
    .values(revision=sessions.c.revision + 1, changed=True)
)


def apply_changes(connection: Connection, changes: Sequence[Change]) -> list[EigenwalkerError | None]:
    """A batch for the durable writer. Of several changes to one trial, the last stands."""
    found = connection.execute(_LOCK_SESSIONS, {"public_ids": list({change.public_id for change in changes})})
    by_public_id = {row.public_id: row for row in found.all()}
    outcomes: list[EigenwalkerError | None] = []
    accepted: dict[tuple[int, int], dict[str, Any] | None] = {}
    for change in changes:
        try:
            session = require_live(by_public_id.get(change.public_id))
            key, row = (session.id, change.trial), _checked_row(session, change)
            if session.answers_final:
                _require_same(row, accepted.get(key) or _stored(connection, *key))
            accepted[key] = row
            outcomes.append(None)
        except EigenwalkerError as refusal:
            outcomes.append(refusal)
    if accepted:
        _write(connection, accepted)
    return outcomes


def _checked_row(session: Row[Any], change: Change) -> dict[str, Any] | None:
    require_token(session.token_hash, change.token)
    if not 0 <= change.trial < session.n_trials:
        raise NotFoundError(f"trial must be from 0 to {session.n_trials - 1} in this session.", field="trial")
    answer = change.answer
    if answer is None:
        return None
    if answer.value > session.steps:
        raise InvalidInputError(f"value must be from 1 to {session.steps}.", field="value")
    return trial_at(session.trials, change.trial)._asdict() | {
        "session_id": session.id,
        "trial": change.trial,
        "value": answer.value,
        "response_ms": _whole(answer.response_ms),
        "hidden_ms": _whole(answer.hidden_ms),
        "details": answer.details,
    }


def _stored(connection: Connection, session_id: int, trial: int) -> dict[str, Any] | None:
    row = connection.execute(_OF_SESSION.where(ratings.c.trial == trial), {"id": session_id}).first()
    return None if row is None else row._asdict()


def _require_same(row: dict[str, Any] | None, earlier: dict[str, Any] | None) -> None:
    if earlier is not None and (row is None or row["value"] != earlier["value"]):
        raise ConflictError(
            "This trial has been answered, and in this study an answer is final.", field="trial"
        )


def _whole(milliseconds: float | None) -> int | None:
    return None if milliseconds is None else min(round(milliseconds), MAX_MS)


@cache
def _save(dialect: str) -> Executable:
    """One statement whatever the size of the batch: a statement a row would cost several times as much."""
    given = json_rows(dialect, ratings).subquery()
    rated_at = bindparam("now", type_=ratings.c.rated_at.type)
    values = (rated_at if column.name == "rated_at" else column for column in given.c)
    # Without a WHERE, SQLite would read the ON of ON CONFLICT as part of a join.
    statement = INSERTS[dialect](ratings).from_select(ratings.c.keys(), select(*values).where(true()))
    replaced = ("value", "response_ms", "hidden_ms", "rated_at", "details")
    return statement.on_conflict_do_update(
        index_elements=["session_id", "trial"], set_={name: statement.excluded[name] for name in replaced}
    )


def _write(connection: Connection, rows: dict[tuple[int, int], dict[str, Any] | None]) -> None:
    if saved := [row for row in rows.values() if row is not None]:
        connection.execute(_save(connection.dialect.name), {"rows": saved, "now": now()})
    if withdrawn := [key for key, row in rows.items() if row is None]:
        connection.execute(delete(ratings).where(tuple_(*ratings.c["session_id", "trial"]).in_(withdrawn)))
    connection.execute(_BUMP_REVISIONS, {"ids": list({session_id for session_id, _ in rows})})


def session_ratings(connection: Connection, session_id: int) -> Sequence[Row[Any]]:
    """Rows of the `ratings` table in trial order, practice included."""
    return connection.execute(_OF_SESSION, {"id": session_id}).all()


def scale_ratings(connection: Connection, session_id: int, scale: int) -> list[Row[Any]]:
    """Those that count towards one of the session's scales, in trial order."""
    return [row for row in session_ratings(connection, session_id) if row.scale == scale and not row.practice]
