"""Keeps one summary a session, trait and view, so that reading a trait takes a row a rater, not a rating.

Saving a rating marks its session as changed. Summaries are made outside any lock and stored in short
transactions, and the database deletes them with their session.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import RowId
from eigenwalker.db.tables.sessions import ratings, scales, sessions
from eigenwalker.db.tables.traits import summaries, trait_raters, trait_versions
from eigenwalker.traits.quality import assess

# Values run in the direction of the trait key.
ANSWER = np.dtype([("walker", "<u2"), ("value", "u1")])
COPIED = ("set_id", "study_id", "repeated", "age", "sex", "country", "created_at", "expires_at")
SESSIONS_AT_ONCE = 200
TRIALS_AT_ONCE = 24_000

_IDS = bindparam("ids", type_=RowId, expanding=True)
_CHANGED = (
    select(*sessions.c["id", "revision", "consent", "steps", "n_trials", *COPIED])
    .where(sessions.c.changed)
    .order_by(sessions.c.id.desc())
    .limit(SESSIONS_AT_ONCE)
)
_RATINGS = (
    select(*ratings.c["session_id", "practice", "scale", "view", "walker", "value", "response_ms"])
    .where(ratings.c.session_id.in_(_IDS))
    .order_by(ratings.c.session_id)
)
_SCALES = select(*scales.c["session_id", "scale", "trait_key", "flipped"]).where(
    scales.c.session_id.in_(_IDS)
)
# In the same order and mode as the lock that saving a rating takes.
_LOCK = (
    select(*sessions.c["id", "revision", "changed"])
    .where(sessions.c.id.in_(_IDS))
    .order_by(sessions.c.id)
    .with_for_update(key_share=True)
)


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
            ~exists().where(ratings.c.session_id == sessions.c.id, ratings.c.rated_at > quiet_since)
        )
    query = wanted
    while True:
        with database.snapshot() as connection:
            changed = connection.execute(query).all()
            if not changed:
                return
            batch = _batch(changed)
            rows = list(_summarise(connection, [session for session in batch if session.consent]))
        with database.write() as connection:
            _store(connection, {session.id: session.revision for session in batch}, rows)
        yield
        query = wanted.where(sessions.c.id < batch[-1].id)


def _batch(changed: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    trials = np.cumsum([session.n_trials for session in changed])
    return changed[: max(1, int(np.count_nonzero(trials <= TRIALS_AT_ONCE)))]


def _summarise(connection: Connection, batch: Sequence[Row[Any]]) -> Iterator[dict[str, Any]]:
    by_id = {session.id: session for session in batch}
    ids = {"ids": list(by_id)}
    keys: dict[int, dict[int, tuple[str, bool]]] = defaultdict(dict)
    for session_id, scale, trait_key, flipped in connection.execute(_SCALES, ids):
        keys[session_id][scale] = (trait_key, flipped)
    for session_id, rated in groupby(connection.execute(_RATINGS, ids).all(), itemgetter(0)):
        if session_id in keys:
            yield from _rows(by_id[session_id]._asdict(), keys[session_id], list(rated))


def _rows(
    session: dict[str, Any], keys: dict[int, tuple[str, bool]], rated: Sequence[Sequence[Any]]
) -> Iterator[dict[str, Any]]:
    """Rows of `summaries`. `keys` has each scale's key and flip, and `rated` the columns of `_RATINGS`."""
    counted = [rating for rating in rated if not rating[1]]
    if not counted:
        return
    _, _, positions, views, walkers, values, times = zip(*counted, strict=True)
    unanswered = None if session["study_id"] is None else session["n_trials"] - len(rated)
    shared = {name: session[name] for name in COPIED} | assess(walkers, values, times, unanswered)._asdict()
    answers = defaultdict(list)
    for position, view, walker, value in zip(positions, views, walkers, values, strict=True):
        trait_key, flipped = keys[position]
        answers[trait_key, view].append((walker, session["steps"] + 1 - value if flipped else value))
    for (trait_key, view), given in answers.items():
        yield shared | {
            "trait_key": trait_key,
            "session_id": session["id"],
            "view": view,
            "n_ratings": len(given),
            "answers": np.array(given, ANSWER).tobytes(),
        }


def _store(connection: Connection, revisions: dict[int, int], rows: list[dict[str, Any]]) -> None:
    # Since they were read, sessions may have been deleted, summarised by another worker or rated again.
    due = {row.id: row.revision for row in connection.execute(_LOCK, {"ids": list(revisions)}) if row.changed}
    outdated = delete(summaries).where(summaries.c.session_id.in_(due)).returning(summaries.c.trait_key)
    emptied = set(connection.scalars(outdated))
    _insert(connection, [row for row in rows if row["session_id"] in due], emptied)
    settled = [session_id for session_id, revision in due.items() if revision == revisions[session_id]]
    connection.execute(update(sessions).where(sessions.c.id.in_(settled)).values(changed=False))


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
