from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from pydantic import Field

from eigenwalker.arrays import Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.answers import Rated
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.tasks.rating.task import Rating, StudyScale
from eigenwalker.tasks.sex.errors import classifier_errors, judgements, people_errors, shared_misses
from eigenwalker.tasks.sex.figure import draw_errors
from eigenwalker.tasks.sex.tables import sex_tables
from eigenwalker.tasks.sex.truth import FEMALE, MALE, right_answers, sex_named
from eigenwalker.tasks.task import Downloads

MIN_OF_EACH_SEX = 3


class SexJudgement(Rating):
    name = "sex"

    scales: tuple[StudyScale, ...] = Field(min_length=1, max_length=1)
    steps: Literal[2] = 2
    informative_first: Literal[False] = False

    def walkers(self, walker_set: WalkerSet) -> Ints:
        return np.intersect1d(super().walkers(walker_set), np.flatnonzero(right_answers(walker_set)))

    def require_runnable(self, walker_set: WalkerSet) -> None:
        scale = self.scales[0]
        if sex_named(scale.low_label) == MALE or sex_named(scale.high_label) == FEMALE:
            raise InvalidInputError("In a sex judgement the first label must mean female.", field="scales")
        if scale.steps not in (None, self.steps):
            raise InvalidInputError("A sex judgement has 2 steps.", field="scales")
        _, females, males = np.bincount(right_answers(walker_set)[self.walkers(walker_set)], minlength=3)
        if min(females, males) < MIN_OF_EACH_SEX:
            raise InvalidInputError(
                f"A sex judgement needs {MIN_OF_EACH_SEX} walkers whose attribute 'sex' is female and "
                f"{MIN_OF_EACH_SEX} male ones, and this study has {females} and {males}.",
                field="walker_ids" if self.walker_ids else "set",
            )
        super().require_runnable(walker_set)

    def percent_correct(self, walker_set: WalkerSet, rated: Rated) -> float | None:
        """Changing one answer and asking again tells a walker's sex, so a private one gives no score."""
        right = right_answers(walker_set)[rated.walkers]
        return 100 * float(np.mean(rated.values == right)) if right.all() else None

    @property
    def _within(self) -> bool:
        return self.condition_design == "within"

    def live(self, cohort: Cohort, condition: Condition | None) -> dict[str, Any]:
        judged = judgements(cohort, self.conditions, self._within)
        figures = {
            "people": people_errors(judged, self.conditions, self.views),
            "classifier": classifier_errors(cohort.walker_set),
            "misses": condition and shared_misses(cohort.walker_set, judged, condition),
        }
        return {"sex": figures}

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        def draw(figure: Any) -> None:
            figures = self.live(cohort, None)["sex"]
            draw_errors(figures["people"], figures["classifier"], figure)

        return Downloads(sex_tables(cohort, self.conditions, self.views, self._within), {"errors": draw})


TASK = SexJudgement
