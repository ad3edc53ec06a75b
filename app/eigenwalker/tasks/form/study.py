"""A form study's answers, read for analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row

from eigenwalker.form.plan import Plan
from eigenwalker.form.results import Results, Run, analyse
from eigenwalker.sessions.answers import part_answers
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.store import find_part
from eigenwalker.sessions.trials import Part

# Among the details that the page sends with each answer.
FAULTS = ("dropped_frames", "cropped_patches", "cropped_context")
# A screen that cut off more of the noise or the crowd than this did not show the experiment.
MAX_CROPPED = 0.5

_PLAN = TypeAdapter(Plan)


def run_of(part: Part, values: Mapping[int, int]) -> Run:
    """The answers before the first gap. 1 reports the figure's first direction, and 2 its second."""
    answers = tuple(values[trial] - 1 for trial in takewhile(values.__contains__, count()))
    return Run(_PLAN.validate_python(part.data["plan"]), part.data["stimulus"], part.data["seed"], answers)


@dataclass(frozen=True, eq=False)
class Participant:
    """`answers` are the stored rows of `run.answers`."""

    session: Row[Any]
    run: Run
    answers: Sequence[Row[Any]]

    def trials_with(self, detail: str) -> int:
        """How many trials have this measurement above zero."""
        return sum(bool(answer.details and answer.details.get(detail)) for answer in self.answers)

    @cached_property
    def cropped_shares(self) -> list[float]:
        """For each trial with noise or a crowd, how much of that was off the screen."""
        return [
            (answer.details or {}).get("cropped_context", 0)
            for trial, answer in zip(self.run.trials, self.answers, strict=False)
            if trial.is_surrounded(self.run.plan.experiment)
        ]

    @property
    def saw_the_stimulus(self) -> bool:
        return sum(self.cropped_shares) <= MAX_CROPPED * len(self.cropped_shares)


@dataclass(frozen=True, eq=False)
class FormStudy:
    """It is read as it is needed, so use it while the cohort's snapshot is open."""

    plan: Plan
    cohort: Cohort

    @cached_property
    def participants(self) -> list[Participant]:
        participants = []
        for session in self.cohort.consenting():
            answers = part_answers(self.cohort.snapshot, session.id)
            run = run_of(find_part(session.parts), {answer.trial: answer.value for answer in answers})
            participants.append(Participant(session, run, answers[: len(run.answers)]))
        return participants

    @property
    def counted(self) -> list[Participant]:
        return [participant for participant in self.participants if participant.session.counts]

    @cached_property
    def results(self) -> Results:
        runs = [participant.run for participant in self.counted if participant.saw_the_stimulus]
        return analyse(self.plan, runs, self.cohort.walker_set)
