from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

from pydantic import Field

from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.form.figures import figure
from eigenwalker.form.plan import Plan
from eigenwalker.form.samples import shuffled
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.form.dashboard import Dashboard, dashboard
from eigenwalker.tasks.form.figures import lab_downloads
from eigenwalker.tasks.form.scenes import Showing, scene, showing
from eigenwalker.tasks.form.study import FormStudy, run_of
from eigenwalker.tasks.task import Cell, Downloads, Seat, Task, require_button

# Enough to ride out a short loss of the network, and few enough to keep other requests from waiting.
TRIALS_AHEAD = 20
PRACTICE_PART = -1  # Its part's number.


class FormExperiment(Task):
    """Everything that a session shows follows from its seed and its answers."""

    name = "form"

    form: Plan
    practice_trials: int = Field(0, ge=0, le=50, description="Easy examples, with the right answer.")
    steps: Literal[2] = 2
    shows_result: Literal[False] = False

    def cells(self) -> list[Cell]:
        return [Cell(variant=(stimulus,)) for stimulus in self.form.groups]

    def plan(self, seat: Seat) -> list[Part]:
        data = {"plan": asdict(self.form), "stimulus": seat.cell.variant[0], "seed": seat.seed}
        parts = [Part(self.name, self.form.n_trials, data=data, final=True)]
        if n := self.practice_trials:
            directions = shuffled([number % 2 for number in range(n)], seat.seed, "practice")
            examples = in_blocks(Trial(practice=True, shown={"direction": each}) for each in directions)
            # Open-ended, so that a program which knows only the main part still finishes.
            parts.append(Part(self.name, None, examples, number=PRACTICE_PART))
        return parts

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        require_button(value, 2)
        if part.number == PRACTICE_PART:
            if number >= len(part.trials):
                raise NotFoundError(f"The practice has {len(part.trials)} trials.", field="trial")
            return part.trial(number)
        run = run_of(part, earlier())
        if not (trials := run.plan.trials(run.seed, run.answers, slice(number, number + 1))):
            raise ConflictError(_("This trial depends on an answer that has not arrived."), field="trial")
        shown = {name: getattr(trials[0], name) for name in ("direction", "frequency", "ratio", "context")}
        return Trial(shown=shown)

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        if part.number == PRACTICE_PART:
            return {"n_trials": len(part.trials), "examples": [trial.shown for trial in part.trials]}
        shown = scene(figure(part.data["stimulus"], walker_set), self.form.layout)
        return {"steps": self.steps, "experiment": self.form.experiment, "scene": shown}

    @staticmethod
    def upcoming(part: Part, walker_set: WalkerSet, values: Mapping[int, Any]) -> list[Showing]:
        """From the first unanswered trial on: one in the staircase, several after it, and none at the end."""
        if part.number == PRACTICE_PART:
            return []
        run = run_of(part, values)
        shape, trials = figure(run.stimulus, walker_set), run.trials[len(run.answers) :][:TRIALS_AHEAD]
        return [showing(shape, run.plan.experiment, run.seed, trial) for trial in trials]

    def analysis(self, cohort: Cohort, options: Mapping[str, Any]) -> Dashboard:
        return dashboard(FormStudy(self.form, cohort), options["threshold"])

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        return lab_downloads(FormStudy(self.form, cohort), options.get("threshold", "uncorrected"))


TASK = FormExperiment
