"""Saving and withdrawing answers, many in one commit."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, FiniteFloat, StringConstraints
from sqlalchemy import (
    Connection,
    Executable,
    Row,
    Table,
    and_,
    bindparam,
    delete,
    select,
    true,
    tuple_,
    update,
)

from eigenwalker.db.bulk import json_rows
from eigenwalker.db.database import INSERTS
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, sessions, withdrawals
from eigenwalker.errors import ConflictError, EigenwalkerError, NotFoundError
from eigenwalker.i18n import _
from eigenwalker.sessions.answers import part_values, value_columns
from eigenwalker.sessions.counting import recount
from eigenwalker.sessions.store import find_part, require_live, require_token
from eigenwalker.sessions.trials import MAIN, Part, Trial

# Longer times are stored as this, 24 days: a tab left open for a month still gave a rating.
MAX_MS = 2**31 - 1
MAX_OPEN_ENDED = 5000
STALE = _("This trial has been changed in another tab or on another device since this page saw it.")
FINAL = _("This trial has been answered, and the answer is final.")

Milliseconds = Annotated[FiniteFloat, Field(ge=0, strict=True)]
DetailName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
Counter = Annotated[int, Field(ge=0, le=2**53)]
# Reads a part's answers so far, by trial. It costs a query.
Earlier = Callable[[], Mapping[int, Any]]
# Given a trial's number and an answer, refuses the answer or returns what the trial showed.
Check = Callable[[Part, int, Any, Earlier], Trial]
_Key = tuple[int, int, int]


class Timing(BaseModel):
    response_ms: Milliseconds | None = Field(None, description="Not counting time while the page was hidden.")
    hidden_ms: Milliseconds | None = None
    details: dict[DetailName, FiniteFloat] | None = Field(
        None, max_length=16, description="Measurements of how the trial was shown."
    )


class Answer(Timing):
    value: Any = Field(description="For a rating, from 1, the low label, to the session's steps.")


class Stamp(BaseModel):
    """Keeps a change from replacing one that its sender has not seen. No clock is involved."""

    seen: Counter = Field(description="The session's `revision` as the sender knew it.")
    writer: Counter = Field(description="A random number that stands for the sender.")
    sequence: Counter = Field(description="Grows with each of that sender's changes.")

    def follows(self, last: Mapping[str, Any]) -> bool:
        if last.get("writer") == self.writer:
            return bool(last["sequence"] <= self.sequence)
        return bool(last["revision"] <= self.seen)


class AnswerChange(NamedTuple):
    """An answer to a trial, or with `answer=None` its withdrawal. Without a stamp it always replaces."""

    public_id: str
    token: str | None
    trial: int
    answer: Answer | None
    part: int = MAIN
    stamp: Stamp | None = None


# The lock keeps a session from being deleted, or changed by another worker, until the commit.
_LOCK_SESSIONS = (
    select(*sessions.c["id", "public_id", "token_hash", "expires_at", "revision", "person", "parts"])
    .where(sessions.c.public_id.in_(bindparam("public_ids", expanding=True)))
    .order_by(sessions.c.id)
    .with_for_update(key_share=True)
)
_BUMP_REVISIONS = (
    update(sessions)
    .where(sessions.c.id.in_(bindparam("ids", expanding=True)))
    .values(revision=sessions.c.revision + 1, changed=True, finished=None, active_at=bindparam("now"))
)
_GIVEN = (*Trial._fields, "response_ms", "hidden_ms", "details")
_KEY = ("session_id", "part", "trial")


def save_changes(
    check: Check, connection: Connection, changes: Sequence[AnswerChange]
) -> list[EigenwalkerError | None]:
    """A batch for the durable writer. Of several changes to one trial, the last that is accepted stands."""
    found = connection.execute(_LOCK_SESSIONS, {"public_ids": list({change.public_id for change in changes})})
    by_public_id = {row.public_id: row for row in found.all()}
    batch = _Batch(check, connection)
    outcomes: list[EigenwalkerError | None] = []
    batch.read_stamps([(by_public_id.get(change.public_id), change) for change in changes if change.stamp])
    for change in changes:
        try:
            batch.add(require_live(by_public_id.get(change.public_id)), change)
            outcomes.append(None)
        except EigenwalkerError as refusal:
            outcomes.append(refusal)
    batch.write()
    recount(connection, {row.person for row in by_public_id.values()})
    return outcomes


class _Batch:
    def __init__(self, check: Check, connection: Connection) -> None:
        self._check, self._connection = check, connection
        self._accepted: dict[_Key, tuple[Answer | None, dict[str, Any]]] = {}
        self._last: dict[_Key, Any] = {}
        self._values: dict[tuple[int, int], dict[int, Any]] = {}

    def read_stamps(self, changes: Sequence[tuple[Row[Any] | None, AnswerChange]]) -> None:
        if keys := [
            {"session_id": session.id, "part": change.part, "trial": change.trial}
            for session, change in changes
            if session and abs(change.part) < 2**15 and abs(change.trial) < 2**31
        ]:
            rows = self._connection.execute(_stamps(self._connection.dialect.name), {"rows": keys})
            self._last = {tuple(row[:3]): row._mapping for row in sorted(rows, key=lambda row: row.revision)}

    def _earlier(self, session_id: int, part: int) -> dict[int, Any]:
        if (session_id, part) not in self._values:
            self._values[session_id, part] = part_values(self._connection, session_id, part)
        return self._values[session_id, part]

    def add(self, session: Row[Any], change: AnswerChange) -> None:
        require_token(session.token_hash, change.token)
        part = find_part(session.parts, change.part)
        trial, answer, stamp = change.trial, change.answer, change.stamp
        if trial not in range(n_trials := part.n_trials or MAX_OPEN_ENDED):
            raise NotFoundError(f"trial must be from 0 to {n_trials - 1} in this session.", field="trial")
        key, earlier = (session.id, part.number, trial), partial(self._earlier, session.id, part.number)
        row = {
            "session_id": session.id,
            "part": part.number,
            "trial": trial,
            "revision": session.revision + 1,
        }
        if part.final and answer and trial in earlier() and answer.value == earlier()[trial]:
            return  # A repeat, which leaves the first one's times as they are.
        if answer:
            row |= _columns(self._check(part, trial, answer.value, earlier), answer)
            row["open_ended"] = part.n_trials is None
        if stamp:
            if key in self._last and not stamp.follows(self._last[key]):
                raise ConflictError(STALE, field="seen")
            row["writer"], row["sequence"] = stamp.writer, stamp.sequence
        if part.final:
            if trial in earlier():
                raise ConflictError(FINAL, field="trial")
            if answer:
                earlier()[trial] = answer.value
        self._accepted[key], self._last[key] = (answer, row), row

    def write(self) -> None:
        connection, accepted = self._connection, self._accepted
        if saved := [row for answer, row in accepted.values() if answer]:
            connection.execute(_save(connection.dialect.name, answers), {"rows": saved, "now": now()})
        if withdrawn := {key: row for key, (answer, row) in accepted.items() if not answer}:
            connection.execute(_save(connection.dialect.name, withdrawals), {"rows": [*withdrawn.values()]})
            of_sessions = answers.c.session_id.in_({key[0] for key in withdrawn})
            connection.execute(delete(answers).where(of_sessions, tuple_(*answers.c[_KEY]).in_(withdrawn)))
        if accepted:
            connection.execute(_BUMP_REVISIONS, {"ids": list({key[0] for key in accepted}), "now": now()})


def _columns(trial: Trial, answer: Answer) -> dict[str, Any]:
    """Without the empty ones, which would only slow the database's reading of the batch."""
    times = _whole(answer.response_ms), _whole(answer.hidden_ms)
    given = zip(_GIVEN, (*trial, *times, answer.details), strict=True)
    return {name: value for name, value in given if value is not None} | value_columns(answer.value)


def _whole(milliseconds: float | None) -> int | None:
    return None if milliseconds is None else min(round(milliseconds), MAX_MS)


@cache
def _stamps(dialect: str) -> Executable:
    """Who last answered, and who last withdrew, each of the trials in the parameter `rows`."""
    keys = json_rows(dialect, withdrawals).subquery()
    withdrawn, answered = (
        select(*table.c[*withdrawals.c.keys()]).join_from(
            keys, table, and_(*(keys.c[name] == table.c[name] for name in _KEY))
        )
        for table in (withdrawals, answers)
    )
    return withdrawn.union_all(answered)


@cache
def _save(dialect: str, table: Table) -> Executable:
    """One statement whatever the size of the batch: a statement a row would cost several times as much."""
    answered_at = bindparam("now", type_=answers.c.answered_at.type)
    values = (
        answered_at if each.name == "answered_at" else each for each in json_rows(dialect, table).subquery().c
    )
    # Without a WHERE, SQLite would read the ON of ON CONFLICT as part of a join.
    statement = INSERTS[dialect](table).from_select(table.c.keys(), select(*values).where(true()))
    replaced = {each.name: statement.excluded[each.name] for each in table.c if not each.primary_key}
    return statement.on_conflict_do_update(index_elements=_KEY, set_=replaced)
