"""Everyone in a study with their answers so far. A poll reads only the sessions that have changed."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Text, cast, func, select

from eigenwalker.arrays import Ints
from eigenwalker.db.schema import unexpired
from eigenwalker.db.tables.sessions import ratings, scales, sessions
from eigenwalker.gait.conditions import Condition
from eigenwalker.sessions.trials import unpack_trials
from eigenwalker.studies.store import Study

WATCHED_STUDIES = 8
SESSIONS_A_QUERY = 500


class Asked(NamedTuple):
    """One of a session's scales."""

    trait_key: str
    flipped: bool
    attribute: str
    low_label: str
    high_label: str


@dataclass(frozen=True, eq=False)
class Attendee:
    """`trials` has a row a trial with the fields of `Trial`, and `values` is 0 where one is unrated."""

    consent: bool
    repeated: bool
    condition: Condition
    scales: list[Asked]
    trials: Ints
    values: Ints
    revision: int = 0

    @property
    def counts(self) -> bool:
        return self.consent and not self.repeated

    def answers(self, scale: int) -> tuple[Ints, Ints, Ints]:
        """Walkers, views and values of a scale's ratings, without practice."""
        walkers, views, scales, practice = self.trials.T
        chosen = (self.values > 0) & (scales == scale) & (practice == 0)
        return walkers[chosen], views[chosen], self.values[chosen]


@dataclass
class _Watch:
    attendees: dict[int, Attendee] = field(default_factory=dict)
    turn: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=WATCHED_STUDIES)
def _watch(code: str) -> _Watch:
    return _Watch()


def attendance_version(connection: Connection, study: Study) -> str:
    """Changes whenever someone joins, rates or is erased: ids are never reused and revisions only grow."""
    totals = select(func.count(), func.max(sessions.c.id), func.sum(sessions.c.revision))
    return "-".join(
        map(str, connection.execute(totals.where(sessions.c.study_id == study.id, unexpired(sessions))).one())
    )


def _arrivals(connection: Connection, ids: list[int]) -> dict[int, Attendee]:
    if not ids:
        return {}
    asked = defaultdict(list)
    query = select(scales.c.session_id, *scales.c[Asked._fields]).where(scales.c.session_id.in_(ids))
    for session_id, *scale in connection.execute(query.order_by(scales.c.scale)):
        asked[session_id].append(Asked(*scale))
    arrivals = {}
    columns = sessions.c["id", "consent", "repeated", "condition", "trials"]
    for row in connection.execute(select(*columns).where(sessions.c.id.in_(ids))):
        trials = np.array(unpack_trials(row.trials), np.intp)
        unrated = np.zeros(len(trials), np.intp)
        arrivals[row.id] = Attendee(row.consent, row.repeated, row.condition, asked[row.id], trials, unrated)
    return arrivals


def _packed_answers(connection: Connection, ids: list[int]) -> dict[int, str]:
    """`10 × trial + value` for each rating, as one text a session.

    The database does the work on each rating, so Python is free to take new ones meanwhile.
    """
    packed = func.aggregate_strings(cast(10 * ratings.c.trial + ratings.c.value, Text), " ")
    query = select(ratings.c.session_id, packed).where(ratings.c.session_id.in_(ids))
    return dict(connection.execute(query.group_by(ratings.c.session_id)).all())


def _with_answers(attendee: Attendee, packed: str, revision: int) -> Attendee:
    trials, given = np.divmod(np.fromstring(packed, np.intp, sep=" "), 10)
    values = np.zeros_like(attendee.values)
    values[trials] = given
    return replace(attendee, values=values, revision=revision)


def attendees(snapshot: Connection, study: Study) -> list[Attendee]:
    """In order of joining."""
    query = select(sessions.c.id, sessions.c.revision).where(
        sessions.c.study_id == study.id, unexpired(sessions)
    )
    revisions = dict(snapshot.execute(query.order_by(sessions.c.id)).all())
    watch = _watch(study.code)
    with watch.turn:
        known = watch.attendees
        stale = [each for each in revisions if each not in known or known[each].revision != revisions[each]]
        for start in range(0, len(stale), SESSIONS_A_QUERY):
            ids = stale[start : start + SESSIONS_A_QUERY]
            known |= _arrivals(snapshot, [each for each in ids if each not in known])
            packed = _packed_answers(snapshot, ids)
            known |= {each: _with_answers(known[each], packed.get(each, ""), revisions[each]) for each in ids}
        watch.attendees = {each: known[each] for each in revisions}
        return list(watch.attendees.values())
