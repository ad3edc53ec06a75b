"""Keeps one summary a session, trait and view, so that reading a trait takes a row a rater, not a rating.

Saving a rating marks its session as changed. Summaries are made outside any lock and stored in short
transactions, and the database deletes them with their session.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from eigenwalker.arrays import Ints
from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import RowId
from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.db.tables.traits import summaries, trait_raters, trait_versions
from eigenwalker.sessions.answers import N_ANSWERED, Rated, read_ratings
from eigenwalker.sessions.scale import turned
from eigenwalker.traits.quality import assess

# Values run in the direction of the trait key.
ANSWER = np.dtype([("walker", "<u2"), ("value", "u1")])
COPIED = ("set_id", "study_id", "repeated", "age", "sex", "country", "created_at", "expires_at")
SUMMARISED_SESSIONS = 200
SUMMARISED_TRIALS = 24_000

_IDS = bindparam("ids", type_=RowId, expanding=True)
_CHANGED = (
    select(*sessions.c["id", "revision", "consent", "n_trials", *COPIED])
    .where(sessions.c.changed)
    .order_by(sessions.c.id.desc())
    .limit(SUMMARISED_SESSIONS)
)
_SCALES = select(*scales.c["session_id", "scale", "trait_key", "flipped", "steps"]).where(
    scales.c.session_id.in_(_IDS)
)
_UNANSWERED = select(sessions.c.id, sessions.c.n_trials - N_ANSWERED).where(
    sessions.c.id.in_(_IDS), sessions.c.study_id.is_not(None)
)
# In the same order and mode as the lock that saving a rating takes.
_LOCK = (
    select(*sessions.c["id", "revision", "changed"])
    .where(sessions.c.id.in_(_IDS))
    .order_by(sessions.c.id)
    .with_for_update(key_share=True)
)


def unpack(session_ids: Sequence[int], packed: Sequence[bytes]) -> tuple[Ints, Ints, Ints]:
    """From some summaries' columns, the session, the walker and the value of each rating."""
    given = np.frombuffer(b"".join(packed), ANSWER)
    lengths = np.fromiter(map(len, packed), np.intp, len(packed)) // ANSWER.itemsize
    return np.repeat(np.array(session_ids, np.intp), lengths), given["walker"], given["value"]


def refresh(database: Database) -> None:
    """Summarises every session that has changed."""
    for _ in refresh_in_batches(database):
        pass


def refresh_in_batches(database: Database, quiet_since: datetime | None = None) -> Iterator[None]:
    """One pass, newest sessions first, that pauses after each batch. It ends however fast ratings arrive.

    Sessions with a rating after `quiet_since` are left for later.
    """
    wanted = _CHANGED
    if quiet_since:
        wanted = wanted.where(
            ~exists().where(answers.c.session_id == sessions.c.id, answers.c.answered_at > quiet_since)
        )
    query = wanted
    while True:
        with database.snapshot() as connection:
            changed = connection.execute(query).all()
            if not changed:
                return
            batch = _batch(changed)
            consenting = {session.id: session for session in batch if session.consent}
            unanswered = dict(connection.execute(_UNANSWERED, {"ids": list(consenting)}).all())
            rows = list(_summarise(connection, consenting, unanswered))
        with database.write() as connection:
            _store(connection, {session.id: session.revision for session in batch}, unanswered, rows)
        yield
        query = wanted.where(sessions.c.id < batch[-1].id)


def _batch(changed: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    trials = np.cumsum([session.n_trials for session in changed])
    return changed[: max(1, int(np.count_nonzero(trials <= SUMMARISED_TRIALS)))]


def _summarise(
    connection: Connection, by_id: dict[int, Row[Any]], unanswered: dict[int, int]
) -> Iterator[dict[str, Any]]:
    asked = defaultdict(list)
    for scale in connection.execute(_SCALES, {"ids": list(by_id)}):
        asked[scale.session_id].append(scale)
    for session_id, rated in read_ratings(connection, by_id):
        shared = {name: getattr(by_id[session_id], name) for name in COPIED} | {"session_id": session_id}
        shared |= assess(rated, unanswered.get(session_id))._asdict()
        yield from (shared | own for scale in asked[session_id] for own in _by_view(scale, rated))


def _by_view(scale: Row[Any], rated: Rated) -> Iterator[dict[str, Any]]:
    packed, on_scale = np.empty(len(rated.values), ANSWER), rated.scales == scale.scale
    packed["walker"], packed["value"] = rated.walkers, turned(rated.values, scale.steps, scale.flipped)
    for view in set(rated.views[on_scale].tolist()):
        given = packed[on_scale & (rated.views == view)]
        yield {
            "trait_key": scale.trait_key,
            "view": view,
            "n_ratings": len(given),
            "answers": given.tobytes(),
        }


def _store(
    connection: Connection, revisions: dict[int, int], unanswered: dict[int, int], rows: list[dict[str, Any]]
) -> None:
    # Since they were read, sessions may have been deleted, summarised by another worker or rated again.
    due = {row.id: row.revision for row in connection.execute(_LOCK, {"ids": list(revisions)}) if row.changed}
    outdated = delete(summaries).where(summaries.c.session_id.in_(due)).returning(summaries.c.trait_key)
    emptied = set(connection.scalars(outdated))
    _insert(connection, [row for row in rows if row["session_id"] in due], emptied)
    settled = [session_id for session_id, revision in due.items() if revision == revisions[session_id]]
    finished = sessions.c.id.in_([session_id for session_id, left in unanswered.items() if not left])
    connection.execute(
        update(sessions).where(sessions.c.id.in_(settled)).values(changed=False, finished=finished)
    )


def _insert(connection: Connection, rows: list[dict[str, Any]], also_changed: set[str]) -> None:
    if rows:
        connection.execute(insert(summaries), rows)
        raters = [{name: row[name] for name in ("session_id", "trait_key")} for row in rows]
        connection.execute(upsert(connection, trait_raters).on_conflict_do_nothing(), raters)
    # Sorted, so that two workers cannot each hold a row that the other needs.
    if keys := sorted(also_changed | {row["trait_key"] for row in rows}):
        bump = upsert(connection, trait_versions).on_conflict_do_update(
            index_elements=["trait_key"], set_={"version": trait_versions.c.version + 1}
        )
        connection.execute(bump, [{"trait_key": key, "version": 1} for key in keys])
