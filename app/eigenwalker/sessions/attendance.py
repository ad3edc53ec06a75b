"""Everyone in a study with their answers so far. A poll reads only the sessions that have changed."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, func, select

from eigenwalker.db.facts import is_simulated
from eigenwalker.db.schema import unexpired
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.answers import IS_RATING, N_ANSWERED, Rated, read_ratings
from eigenwalker.sessions.counting import COUNTS, IS_EXCLUDED
from eigenwalker.sets.store import load_set

WATCHED_STUDIES = 8
SESSIONS_A_QUERY = 100

_PROGRESS = select(
    *sessions.c["id", "revision", "consent", "repeated", "condition", "n_trials"],
    COUNTS,
    IS_EXCLUDED,
    N_ANSWERED,
)


class Attendee(NamedTuple):
    """`session` has the columns of `_PROGRESS`."""

    session: Row[*tuple[Any, ...]]
    rated: Rated


@dataclass
class _Watch:
    attendees: dict[int, Attendee] = field(default_factory=dict)
    turn: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=WATCHED_STUDIES)
def _watch(code: str) -> _Watch:
    return _Watch()


@dataclass(frozen=True, eq=False)
class Cohort:
    """A study's sessions at one moment, from which its task makes its results."""

    snapshot: Connection
    study_id: int
    code: str
    set_id: str

    @cached_property
    def walker_set(self) -> WalkerSet:
        return load_set(self.snapshot, self.set_id)

    @cached_property
    def simulated(self) -> bool:
        return is_simulated(self.snapshot)

    @property
    def _here(self) -> ColumnElement[bool]:
        return (sessions.c.study_id == self.study_id) & unexpired(sessions)

    @property
    def version(self) -> str:
        """Changes with each join, answer, exclusion and erasure: ids are not reused, revisions only grow."""
        totals = select(func.count(), func.max(sessions.c.id), func.sum(sessions.c.revision))
        return "-".join(map(str, self.snapshot.execute(totals.where(self._here)).one()))

    def consenting(self) -> list[Row[Any]]:
        """Rows of `sessions` in order of joining, each with `counts` and `excluded`."""
        query = (
            select(sessions, COUNTS, IS_EXCLUDED)
            .where(self._here, sessions.c.consent)
            .order_by(sessions.c.id)
        )
        return list(self.snapshot.execute(query))

    def count_other_answers(self) -> int:
        """Those of consenting sessions that are not ratings."""
        query = (
            select(func.count())
            .join_from(sessions, answers)
            .where(self._here, sessions.c.consent, ~IS_RATING, ~answers.c.practice)
        )
        return self.snapshot.execute(query).scalar_one()

    @cached_property
    def attendees(self) -> list[Attendee]:
        """In order of joining."""
        query = select(sessions.c.id, sessions.c.revision).where(self._here).order_by(sessions.c.id)
        revisions, watch = dict(self.snapshot.execute(query).all()), _watch(self.code)
        with watch.turn:
            known = {n: old for n, old in watch.attendees.items() if old.session.revision == revisions.get(n)}
            watch.attendees = known | dict(self._read([each for each in revisions if each not in known]))
            return [watch.attendees[each] for each in revisions]

    def _read(self, session_ids: list[int]) -> Iterator[tuple[int, Attendee]]:
        for start in range(0, len(session_ids), SESSIONS_A_QUERY):
            some = session_ids[start : start + SESSIONS_A_QUERY]
            rated = dict(read_ratings(self.snapshot, some))
            for session in self.snapshot.execute(_PROGRESS.where(sessions.c.id.in_(some))):
                yield session.id, Attendee(session, rated.get(session.id) or Rated.of())
