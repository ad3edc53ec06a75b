"""How many participants a study needs, and how long it will take each of them."""

import math
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy import select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.errors import ConflictError, InvalidInputError, check_range
from eigenwalker.sets.store import load_set
from eigenwalker.stats.reliability import TARGET, Reliability
from eigenwalker.stats.sample_size import raters_for_difference, raters_for_reliability
from eigenwalker.studies.store import Study
from eigenwalker.tasks.questions.task import Questions
from eigenwalker.tasks.registry import task_of
from eigenwalker.tasks.task import Seat
from eigenwalker.text import counted
from eigenwalker.traits.catalogue import list_traits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.means import read_traits
from eigenwalker.traits.pool import Pool, open_pool

ASSUMED_AGREEMENT = 0.2
ASSUMED_SECONDS = 4
# For consent and instructions, and between an answer and the next walker.
START_S, GAP_S = 60, 0.5
ITEM_S = 6  # For each column that the questions give.
TIMES_READ = 20_000


class Aims(BaseModel):
    """`agreement` is an assumed ICC(2,1), and `pilot` the code of a study to take it from, with the `seconds`
    that an answer takes. `correlation` is that of two groups' true walker means: the difference to find."""

    agreement: float | None = None
    pilot: str | None = None
    seconds: float | None = None
    reliability: float = TARGET
    correlation: float = 0.7
    power: float = 0.8


@dataclass(frozen=True)
class Size:
    """The numbers of raters are None where the study has no scale to agree on."""

    n_trials: int
    minutes: int
    sentences: list[str]
    for_reliability: int | None = None
    in_each_group: int | None = None


def size_study(database: Database, researcher_id: int | None, study: Study, aims: Aims) -> Size:
    if aims.pilot and aims.agreement is not None:
        raise InvalidInputError("Give an assumed agreement or a pilot, not both.", field="agreement")
    with open_pool(database, researcher_id, Filters(study=aims.pilot or None)) as pool:
        walker_set = load_set(pool.connection, study.set_id)
        task = task_of(study.design)
        cells = task.cells()
        has_scales = task.is_free_choice or bool(task.session_scales(cells[0], None))
        pilot = _least_agreed(pool) if aims.pilot and has_scales else None
        measured = _median_seconds(pool) if aims.pilot and aims.seconds is None else None
    parts = task.plan(Seat(walker_set, cells[0], 0))
    n_trials = sum(part.n_trials or 0 for part in parts)
    seconds = aims.seconds if aims.seconds is not None else measured or ASSUMED_SECONDS
    check_range("seconds", seconds, 0.05, 600)
    shown = task.present(parts[0], walker_set)
    wait_s = shown["display_s"] if shown.get("answers_after_display") else shown.get("min_display_s")
    seconds = max(seconds, wait_s or 0)
    n_items = len(Questions(**study.design.model_dump()).items)
    minutes = math.ceil((START_S + n_items * ITEM_S + n_trials * (seconds + GAP_S)) / 60)
    basis = "the pilot's median" if seconds == measured else "assumed"
    time = (
        f"Each participant needs about {counted(minutes, 'minute')} for {counted(n_trials, 'trial')}, "
        f"at {seconds:.2g} s an answer ({basis})."
    )
    if not has_scales:
        return Size(n_trials, minutes, [time])

    agreement = consistency = ASSUMED_AGREEMENT if aims.agreement is None else aims.agreement
    basis = f"This assumes an ICC(2,1) of {agreement:g}."
    if pilot:
        name, found = pilot
        agreement = min(found.icc_2_1 or 0, 0.999)
        consistency = min(found.walker_variance / (found.walker_variance + found.residual_variance), 0.999)
        basis = (
            f"This rests on the pilot's least agreed trait, {name}: ICC(2,1) is {agreement:.2f} "
            f"(95% interval {found.icc_2_1_low or 0:.2f} to {found.icc_2_1_high or 1:.2f})."
        )
    n_walkers = len(task.walkers(walker_set))
    seen = len({parts[0].trial(number).walker for number in range(parts[0].n_trials or 0)})
    if seen < 2:
        raise ConflictError("Agreement needs each participant to rate at least 2 walkers.")
    each = raters_for_reliability(agreement, aims.reliability, n_walkers, seen)
    in_group = raters_for_difference(consistency, aims.correlation, aims.power, n_walkers, seen)
    n_groups = len({cell.group for cell in cells})
    where = f" in each of the {n_groups} groups, {each * n_groups} in all" if n_groups > 1 else ""
    who = "raters of the same trait" if task.is_free_choice else "participants"
    sentences = [
        f"A reliability of {aims.reliability:g} needs {each:,} {who}{where}.",
        f"To tell apart two groups whose true ratings correlate at {aims.correlation:g}, with a power of "
        f"{aims.power:.0%}, each group needs {in_group:,}.",
        basis,
        time,
    ]
    return Size(n_trials, minutes, sentences, each * n_groups, in_group)


def _least_agreed(pool: Pool) -> tuple[str, Reliability]:
    found = [
        (each.trait.name, each.reliability)
        for each in read_traits(pool, list_traits(pool))
        if each.reliability
    ]
    if not found:
        raise ConflictError("The pilot has too few ratings to show how its raters agree.", field="pilot")
    name, least = min(found, key=lambda pair: pair[1].icc_2_1 or 0)
    if (least.icc_2_1 or 0) < 0.001:
        raise ConflictError(
            f"The pilot's raters show no agreement on {name}: assume one instead.", field="pilot"
        )
    return name, least


def _median_seconds(pool: Pool) -> float | None:
    timed = (
        select(answers.c.response_ms)
        .join_from(answers, sessions)
        .where(pool.scope(sessions), answers.c.response_ms > 0)
    )
    times = sorted(pool.connection.scalars(timed.limit(TIMES_READ)))
    return max(times[len(times) // 2] / 1000, 0.05) if times else None
