"""A validation study's answers by participant and α, and the tables and the figure of what they show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from sqlalchemy import Row, select

from eigenwalker.arrays import Floats
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.render.figures import AMBER, BLUE, GREY, shorten
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.columns import (
    ANSWERED_AT,
    CARRIER,
    DEVICE,
    EXCLUDED,
    HIDDEN_MS,
    PERSON,
    PRACTICE,
    REPEATED,
    RESPONSE_MS,
    SESSION,
    SHOWN,
    TRIAL,
    VIEW,
)
from eigenwalker.sessions.trials import MAIN
from eigenwalker.stats.trends import MIN_PARTICIPANTS, Estimate, mean_of
from eigenwalker.tabular.table import Column, Table
from eigenwalker.tasks.questions.stored import Asked
from eigenwalker.tasks.task import Downloads

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AnyRow = Row[*tuple[Any, ...]]

TOO_FEW = f"The estimate appears once {MIN_PARTICIPANTS} participants have finished."
ALPHA = Column("alpha", "number", "Steps along the axis from the carrier; in a pair, to either side of it.")
N_PARTICIPANTS = Column("n_participants", "integer", "Those who finished and count.")
INTERVAL = (
    Column("ci_low", "number", "The lower end of the 95% interval across participants."),
    Column("ci_high", "number", "The upper end of that interval."),
)
OF_TRIAL = (
    TRIAL,
    VIEW,
    PRACTICE,
    RESPONSE_MS,
    HIDDEN_MS,
    ANSWERED_AT,
)
OF_SESSION = (REPEATED, EXCLUDED, *PERSON)
ANALYSED = Column("analysed", "boolean", "The session is finished and counts, so the results use it.")


def finished(cohort: Cohort) -> list[AnyRow]:
    return [each for each, _ in cohort.attendees if each.counts and each.n_answered == each.n_trials]


def _answers(cohort: Cohort) -> Iterator[AnyRow]:
    query = select(answers).join_from(sessions, answers).order_by(*answers.primary_key)
    return iter(
        cohort.snapshot.execute(query.where(sessions.c.study_id == cohort.study_id, answers.c.part == MAIN))
    )


def means_by_alpha(
    cohort: Cohort, levels: Floats, score: Callable[[AnyRow], float]
) -> tuple[list[int], Floats]:
    """Sessions, and a row for each. Only those who finished have seen every morph equally often."""
    scores: dict[int, dict[float, list[float]]] = {each.id: defaultdict(list) for each in finished(cohort)}
    for row in _answers(cohort):
        if row.session_id in scores and not row.practice:
            scores[row.session_id][row.shown["alpha"]].append(score(row))
    means = [[np.mean(own[level]) for level in levels] for own in scores.values()]
    return list(scores), np.reshape(means, (len(scores), len(levels)))


@dataclass(frozen=True)
class Finding:
    """`estimate` is None, and `sentence` says why, where the answers give none."""

    measure: str
    y_label: str
    y_range: tuple[float, float]
    levels: Floats
    means: Floats
    own: Mapping[int, float]
    """One figure for each row of `means`, by session."""
    sentence: str = TOO_FEW
    estimate: Estimate | None = None
    curve: tuple[Floats, Floats] | None = None

    @property
    def points(self) -> list[tuple[float, float, float, float]]:
        """Each α, with the participants' mean and its interval."""
        if len(self.means) < MIN_PARTICIPANTS:
            return []
        return [(float(level), *mean_of(own)) for level, own in zip(self.levels, self.means.T, strict=True)]

    def draw(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.plot(self.levels, self.means.T, color=GREY, alpha=0.15, linewidth=0.8)
        if self.curve:
            axes.plot(*self.curve, color=AMBER)
        for level, mean, low, high in self.points:
            axes.errorbar(level, mean, [[mean - low], [high - mean]], fmt="o", color=BLUE, clip_on=True)
        if self.estimate and self.measure == "threshold":
            axes.hlines(0.75, self.estimate.low, self.estimate.high, color=AMBER, linewidth=4, alpha=0.5)
            axes.set_xlim(0, 1.05 * self.levels.max())
        title = "{}: {:z.2f} (95% interval {:z.2f} to {:z.2f})"
        axes.set_title(title.format(self.measure.capitalize(), *self.estimate) if self.estimate else "")
        axes.set(xlabel="α", xticks=self.levels, ylabel=shorten(self.y_label, 70), ylim=self.y_range)


def downloads(
    cohort: Cohort,
    analyse: Callable[[], Finding],
    columns: Sequence[Column],
    cells: Callable[[AnyRow], Sequence[Any]],
    own: Column,
) -> Downloads:
    """`cells` gives the values of the task's own `columns` for an answer. `own` names `Finding.own`."""
    found, asked = cache(analyse), Asked(cohort.snapshot, [cohort.study_id])

    def people() -> dict[int, tuple[AnyRow, tuple[Any, ...]]]:
        used = {each.id for each in finished(cohort)}
        return {
            each.id: (each, (each.id in used, *(getattr(each, column.name) for column in OF_SESSION)))
            for each in cohort.consenting()
        }

    def trials() -> Iterator[tuple[Any, ...]]:
        known = people()
        for row in (row for row in _answers(cohort) if row.session_id in known):
            morph, timing = (
                (row.shown["carrier"], row.shown["alpha"]),
                (getattr(row, each.name) for each in OF_TRIAL),
            )
            measured = ((row.details or {}).get(column.name) for column in SHOWN)
            yield row.session_id, *morph, *cells(row), *timing, *measured, *known[row.session_id][1]

    def participants() -> Iterator[tuple[Any, ...]]:
        answered = asked.values(list(known := people()))
        for each, facts in known.values():
            device = ((each.device or {}).get(column.name) for column in DEVICE)
            yield each.id, found().own.get(each.id), *facts, *device, *answered[each.id]

    def curve() -> list[tuple[Any, ...]]:
        return [(*point, len(found().means)) for point in found().points]

    def estimate() -> list[tuple[Any, ...]]:
        return [(found().measure, *(found().estimate or [None] * 3), len(found().means), found().sentence)]

    mean = Column("mean", "number", "The participants' mean rating, or their share of hits.")
    of_estimate = (
        Column(
            "measure", "text", "The slope, in scale steps for each α, or the threshold, the α of 75% hits."
        ),
        Column("estimate", "number", "Its value, if the answers give one."),
        *INTERVAL,
        N_PARTICIPANTS,
        Column("finding", "text", "What that shows, in words."),
    )
    of_trial = (SESSION, CARRIER, ALPHA, *columns, *OF_TRIAL, *SHOWN, ANALYSED, *OF_SESSION)
    of_person = (SESSION, own, ANALYSED, *OF_SESSION, *DEVICE, *asked.columns)
    tables = (
        ("trials", "One row an answer of a consenting session.", of_trial, trials),
        ("participants", "One row a consenting session.", of_person, participants),
        ("curve", "One row for each α.", (ALPHA, mean, *INTERVAL, N_PARTICIPANTS), curve),
        ("estimate", "The study's result.", of_estimate, estimate),
    )
    return Downloads(
        {table[0]: replace(Table(*table), simulated=cohort.simulated) for table in tables},
        {"curve": lambda figure: found().draw(figure)},
    )
