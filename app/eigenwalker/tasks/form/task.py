from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

from eigenwalker.errors import ConflictError
from eigenwalker.form.figures import figure
from eigenwalker.form.plan import Plan
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.tasks.form.dashboard import Dashboard, dashboard
from eigenwalker.tasks.form.figures import lab_downloads
from eigenwalker.tasks.form.scenes import Showing, scene, showing
from eigenwalker.tasks.form.study import FormStudy, run_of
from eigenwalker.tasks.task import Cell, Downloads, Seat, Task, require_button

# Enough to ride out a short loss of the network, and few enough to keep other requests from waiting.
TRIALS_AT_ONCE = 20


class FormExperiment(Task):
    """Everything that a session shows follows from its seed and its answers."""

    name = "form"

    form: Plan
    steps: Literal[2] = 2
    shows_result: Literal[False] = False

    def cells(self) -> list[Cell]:
        return [Cell(variant=(stimulus,)) for stimulus in self.form.groups]

    def plan(self, seat: Seat) -> list[Part]:
        data = {"plan": asdict(self.form), "stimulus": seat.cell.variant[0], "seed": seat.seed}
        return [Part(self.name, self.form.n_trials, data=data, final=True)]

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        require_button(value, 2)
        run = run_of(part, earlier())
        if not (trials := run.plan.trials(run.seed, run.answers, slice(number, number + 1))):
            raise ConflictError(_("This trial depends on an answer that has not arrived."), field="trial")
        shown = {name: getattr(trials[0], name) for name in ("direction", "frequency", "ratio", "context")}
        return Trial(shown=shown)

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        shown = scene(figure(part.data["stimulus"], walker_set), self.form.layout)
        return {"steps": self.steps, "experiment": self.form.experiment, "scene": shown}

    @staticmethod
    def upcoming(part: Part, walker_set: WalkerSet, values: Mapping[int, Any]) -> list[Showing]:
        """From the first unanswered trial on: one in the staircase, several after it, and none at the end."""
        run = run_of(part, values)
        shape, trials = figure(run.stimulus, walker_set), run.trials[len(run.answers) :][:TRIALS_AT_ONCE]
        return [showing(shape, run.plan.experiment, run.seed, trial) for trial in trials]

    def analysis(self, cohort: Cohort, options: Mapping[str, Any]) -> Dashboard:
        return dashboard(FormStudy(self.form, cohort), options["threshold"])

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        return lab_downloads(FormStudy(self.form, cohort), options.get("threshold", "uncorrected"))


TASK = FormExperiment
