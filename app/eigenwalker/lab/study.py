"""A form study's answers, read for analysis."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import Row, select

from eigenwalker.db.database import Database
from eigenwalker.db.facts import is_simulated
from eigenwalker.db.tables.sessions import ratings, sessions
from eigenwalker.form.plan import Plan
from eigenwalker.form.results import Results, Run, analyse
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.lab.sessions import in_sequence, plan_of, run_of
from eigenwalker.sets.store import load_set
from eigenwalker.studies.attendance import attendance_version
from eigenwalker.studies.store import Study

# Among the details that the page sends with each answer.
FAULTS = ("dropped_frames", "cropped_patches", "cropped_context")
SESSION_FACTS = ("id", "repeated", "cell", "seed", "device", "age", "sex", "country", "created_at")

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Participant:
    """`ratings` are the stored rows of `run.answers`."""

    session: Row[Any]
    run: Run
    ratings: Sequence[Row[Any]]

    def trials_with(self, detail: str) -> int:
        """How many trials have this measurement above zero."""
        return sum(bool(rating.details and rating.details.get(detail)) for rating in self.ratings)


@dataclass(frozen=True, eq=False)
class FormStudy:
    plan: Plan
    walkers: WalkerSet
    participants: Sequence[Participant]
    simulated: bool

    @property
    def counted(self) -> list[Participant]:
        return [participant for participant in self.participants if not participant.session.repeated]

    @cached_property
    def results(self) -> Results:
        return analyse(self.plan, [participant.run for participant in self.counted], self.walkers)


def read_study(database: Database, study: Study) -> FormStudy:
    """Everyone who consented. Whether the caller may see the study is for the caller to check."""
    of_study = (sessions.c.study_id == study.id) & sessions.c.consent
    plan = plan_of(study.design)
    with database.snapshot() as connection:
        answers = defaultdict(list)
        query = select(ratings).join(sessions).where(of_study).order_by(*ratings.primary_key)
        for rating in connection.execute(query):
            answers[rating.session_id].append(rating)
        query = select(*sessions.c[SESSION_FACTS]).where(of_study)
        participants = [
            Participant(
                row,
                run_of(plan, row.cell, row.seed, answers[row.id]),
                in_sequence(answers[row.id]),
            )
            for row in connection.execute(query.order_by(sessions.c.id))
        ]
        return FormStudy(plan, load_set(connection, study.set_id), participants, is_simulated(connection))


def on_study(database: Database, study: Study, work: Callable[[FormStudy], Outcome]) -> Outcome:
    """For a worker process. It reads the study itself, since even that would hold up the server's answers."""
    return work(read_study(database, study))


def answers_version(database: Database, study: Study) -> str:
    with database.read() as connection:
        return attendance_version(connection, study)
