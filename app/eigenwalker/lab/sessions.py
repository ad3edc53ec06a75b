"""A participant's session: everything that it shows follows from its seed and its stored answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, update

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.errors import NotFoundError
from eigenwalker.form.figures import Stimulus, figure
from eigenwalker.form.plan import Experiment, Plan
from eigenwalker.form.results import Run
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.lab.scenes import Scene, Showing, scene, showing
from eigenwalker.sessions.answers import session_ratings
from eigenwalker.sessions.design import Design
from eigenwalker.sessions.store import Session, own_session

# Enough to ride out a short loss of the network, and few enough to keep other requests from waiting.
TRIALS_AT_ONCE = 20


class Calibration(BaseModel):
    card_px: float = Field(ge=50, le=5000, description="A bank card's long side, in CSS pixels.")
    distance_cm: float = Field(ge=15, le=300, description="From the eyes to the screen.")


@dataclass(frozen=True)
class Setup:
    experiment: Experiment
    instructions: str
    n_trials: int
    scene: Scene


def plan_of(design: Design) -> Plan:
    if design.form is None:
        raise NotFoundError("This is not a form experiment.")
    return design.form


def stimulus_of(plan: Plan, cell: int | None, seed: int) -> Stimulus:
    """A session outside the balancing has no cell, and its seed picks its group."""
    return plan.groups[(seed if cell is None else cell) % len(plan.groups)]


def in_sequence(ratings: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    """The ratings before the first gap. What a later trial showed depends on the missing answer."""
    return ratings[: next((at for at, rating in enumerate(ratings) if rating.trial != at), len(ratings))]


def run_of(plan: Plan, cell: int | None, seed: int, ratings: Sequence[Row[Any]]) -> Run:
    """A value of 1 reports the figure's first direction, and 2 its second."""
    answers = tuple(rating.value - 1 for rating in in_sequence(ratings))
    return Run(plan, stimulus_of(plan, cell, seed), seed, answers)


def _setup(design: Design, walker_set: WalkerSet, stimulus: Stimulus) -> Setup:
    plan = plan_of(design)
    shown = scene(figure(stimulus, walker_set), plan.layout)
    return Setup(plan.experiment, design.instructions, plan.n_trials, shown)


def _upcoming(run: Run, walker_set: WalkerSet) -> list[Showing]:
    """From the first unanswered trial on: one in the staircase, several after it, and none at the end."""
    shape = figure(run.stimulus, walker_set)
    trials = run.trials[len(run.answers) :][:TRIALS_AT_ONCE]
    return [showing(shape, run.plan.experiment, run.seed, trial) for trial in trials]


def setup(session: Session) -> Setup:
    stimulus = stimulus_of(plan_of(session.design), session.cell, session.seed)
    return _setup(session.design, session.walker_set, stimulus)


def next_trials(connection: Connection, session: Session) -> list[Showing]:
    ratings = session_ratings(connection, session.id)
    return _upcoming(run_of(plan_of(session.design), session.cell, session.seed, ratings), session.walker_set)


def preview_setup(design: Design, walker_set: WalkerSet, seed: int) -> Setup:
    return _setup(design, walker_set, stimulus_of(plan_of(design), None, seed))


def preview_trials(design: Design, walker_set: WalkerSet, seed: int, values: Sequence[int]) -> list[Showing]:
    """Nothing of a preview is stored, so the page sends all of its answers each time."""
    plan = plan_of(design)
    answers = tuple(value - 1 for value in values[: plan.n_trials])
    return _upcoming(Run(plan, stimulus_of(plan, None, seed), seed, answers), walker_set)


def calibrate(database: Database, public_id: str, token: str | None, calibration: Calibration) -> None:
    with database.write() as connection:
        session = own_session(connection, public_id, token)
        plan_of(session.design)
        device = (session.device or {}) | calibration.model_dump()
        connection.execute(update(sessions).where(sessions.c.id == session.id).values(device=device))
