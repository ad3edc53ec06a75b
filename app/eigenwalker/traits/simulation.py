"""Simulated raters in bulk, for the demonstration and for benchmarks. Three factors are planted in them."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, bindparam, select, update

from eigenwalker.arrays import Floats, Ints
from eigenwalker.db.bulk import insert_rows
from eigenwalker.db.database import Database
from eigenwalker.db.facts import SIMULATED_FACT, set_fact
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.errors import ConflictError
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.design import MAX_WALKERS_A_VISIT, MIN_WALKERS
from eigenwalker.sessions.rater import Rater, Sex
from eigenwalker.sessions.scale import Scale, SessionScale, turned
from eigenwalker.sessions.store import NewSession, insert_sessions
from eigenwalker.sessions.trials import MAIN, Part, Trial
from eigenwalker.sets.store import is_published, store_set
from eigenwalker.tasks.rating.task import Rating
from eigenwalker.traits.planted import Planted, plant
from eigenwalker.traits.summaries import refresh

VISIT = Rating()
MARK = "simulated-"
VISITS_AT_ONCE = 2000
PLANS = 200
DAYS = 180
COUNTRIES = ("US", "GB", "DE", "CA", "IN", "BR", "JP", "FR", "NG", "AU")
RATER_SEXES: tuple[Sex | None, ...] = ("female", "male", "other", None)


class _Visit(NamedTuple):
    session: NewSession
    trials: list[Trial]
    started: datetime
    values: Ints
    response_ms: Ints


def simulate_raters(
    database: Database, n_ratings: int, n_traits: int, walker_set: WalkerSet | None = None, seed: int = 0
) -> Planted:
    """Adds exactly `n_ratings` by public visitors and marks the database as simulated.

    The k-th trait gets 1/k as many raters as the first. A set other than the built-in one is stored and
    published. A database that holds any session not made here is refused.
    """
    walker_set = walker_set or built_in()
    with database.write() as connection:
        _claim(connection, walker_set)
    rng = np.random.default_rng(seed)
    planted = plant(walker_set, n_traits, rng)
    plans = [_plan(walker_set, rng) for _ in range(PLANS)]
    visits = _Crowd(planted, walker_set.digest, plans, rng).visits(n_ratings)
    while some := list(islice(visits, VISITS_AT_ONCE)):
        with database.write() as connection:
            _store(connection, some)
    refresh(database)
    return planted


def _claim(connection: Connection, walker_set: WalkerSet) -> None:
    if connection.scalar(select(sessions.c.id).where(~sessions.c.public_id.startswith(MARK)).limit(1)):
        raise ConflictError("This database holds real sessions, and simulated raters never mix with those.")
    set_fact(connection, SIMULATED_FACT, "yes")
    if not is_published(connection, walker_set.digest):
        store_set(
            connection, walker_set, f"{len(walker_set)} simulated walkers", owner_id=None, published=True
        )


def _plan(walker_set: WalkerSet, rng: np.random.Generator) -> tuple[Part, list[Trial]]:
    walkers = rng.permutation(len(walker_set))[:MAX_WALKERS_A_VISIT]
    trials = [Trial(walker, view) for view in VISIT.views for walker in rng.permutation(walkers).tolist()]
    return Rating.part(trials, [VISIT.steps]), trials


@dataclass(frozen=True)
class _Crowd:
    planted: Planted
    set_id: str
    plans: Sequence[tuple[Part, list[Trial]]]
    rng: np.random.Generator

    def visits(self, n_ratings: int) -> Iterator[_Visit]:
        n_traits = len(self.planted.scales)
        popularity = np.cumsum(1 / np.arange(1, n_traits + 1))
        left, number, first_day = n_ratings, 0, now() - timedelta(days=DAYS + 1)
        while left:
            # Every trait is rated once before chance takes over, which also settles its direction.
            is_first = number < n_traits
            trait = number if is_first else int(popularity.searchsorted(self.rng.random() * popularity[-1]))
            started = first_day + timedelta(days=DAYS * (1 - left / n_ratings))
            visit = self._visit(trait, started, left, reverse=not is_first and self.rng.random() < 0.15)
            yield visit
            left, number = left - len(visit.values), number + 1

    def _visit(self, trait: int, started: datetime, at_most: int, reverse: bool) -> _Visit:
        rng, scale, steps = self.rng, self.planted.scales[trait], VISIT.steps
        part, plan = self.plans[int(rng.integers(len(self.plans)))]
        gives_up = rng.random() < 0.1
        wanted = rng.integers(2, MIN_WALKERS) if gives_up else MIN_WALKERS + int(rng.exponential(12))
        walkers = [trial.walker for trial in plan[: min(wanted, at_most)]]
        values, typical_ms = self._answers(self.planted.impressions[:, trait], walkers)
        if reverse:
            scale = Scale(attribute=scale.attribute, low_label=scale.high_label, high_label=scale.low_label)
            values = turned(values, steps)
        rater, scales = self._rater(), [SessionScale(**dict(scale), steps=steps)]
        seed, public_id = int(rng.integers(2**48)), MARK + secrets.token_urlsafe(16)
        session = NewSession(rater, self.set_id, scales, [part], seed, public_id=public_id)
        return _Visit(
            session, plan, started, values, (typical_ms * rng.lognormal(0, 0.35, len(values))).astype(int)
        )

    def _answers(self, impression: Floats, walkers: list[Any]) -> tuple[Ints, float]:
        """Most raters are careful, though noisy and more or less lenient. Also gives a typical time in ms."""
        rng, kind = self.rng, self.rng.random()
        if kind < 0.03:
            return SimulatedRater(impression, noise=1).rate(walkers, rng), 250
        if kind < 0.04:
            return np.full(len(walkers), rng.integers(1, VISIT.steps + 1)), 900
        rater = SimulatedRater(impression + rng.normal(0, 0.5), noise=rng.uniform(0.35, 0.75))
        return rater.rate(walkers, rng), rng.uniform(1500, 4000)

    def _rater(self) -> Rater:
        age, sex, country, tells = self.rng.random(4)
        if tells < 0.15:
            return Rater(consent=True)
        return Rater.model_construct(
            consent=True,
            age=18 + int(55 * age**2),
            sex=RATER_SEXES[int(np.searchsorted([0.48, 0.94, 0.97], sex))],
            country=COUNTRIES[int(len(COUNTRIES) * country**2)],
        )


def _store(connection: Connection, visits: Sequence[_Visit]) -> None:
    ids = insert_sessions(connection, [visit.session for visit in visits])
    backdate = update(sessions).where(sessions.c.id == bindparam("session_id"))
    connection.execute(
        backdate,
        [
            {"session_id": session_id, "created_at": visit.started, "revision": len(visit.values)}
            for session_id, visit in zip(ids, visits, strict=True)
        ],
    )
    insert_rows(connection, answers, (row for each in zip(ids, visits, strict=True) for row in _rows(*each)))


def _rows(session_id: int, visit: _Visit) -> Iterator[tuple[Any, ...]]:
    rated_at = visit.started
    given = zip(visit.trials, visit.values.tolist(), visit.response_ms.tolist(), strict=False)
    for number, (trial, value, response_ms) in enumerate(given):
        rated_at += timedelta(0, 0, 1000 * response_ms)
        change, answer = (MAIN, number, 0, None, None), (value, None, response_ms, 0, rated_at, None)
        yield session_id, *change, *trial, False, *answer
