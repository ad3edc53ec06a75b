"""Form studies, and participants who take part through the HTTP interface."""

from dataclasses import asdict

import numpy as np

from eigenwalker.form.figures import N_FRAMES
from eigenwalker.form.plan import FormTrial, Plan
from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.saving import Answer, AnswerChange
from eigenwalker.sessions.store import insert_sessions
from eigenwalker.studies.planning import Start, plan_session
from eigenwalker.studies.store import create_study
from eigenwalker.studies.templates import template
from eigenwalker.tasks.form.study import FormStudy
from eigenwalker.tasks.registry import apply_changes, task_of
from tests.support.visits import Visit


def form_study(settings, experiment, owner=None, practice_trials=0, **plan):
    changes = {"form": asdict(Plan(experiment, **plan)), "practice_trials": practice_trials}
    definition = template(f"form-{experiment}").changed(**changes)
    with open_installation(settings) as database:
        return create_study(database, definition, owner and owner.id)


def read_study(database, study):
    with database.snapshot() as connection:
        found = FormStudy(task_of(study.design).form, study.cohort(connection))
        found.participants, found.cohort.walker_set, found.cohort.simulated  # noqa: B018
    return found


class FormVisit(Visit):
    def __init__(self, client, study, **fields):
        super().__init__(client, study=study.code, **{"consent": True} | fields)

    def upcoming(self):
        reply = self.get("/lab/trials")
        assert reply.status_code == 200, reply.text
        return reply.json()

    def take_part(self, participant):
        """The simulated participant sees only what a browser gets, never the seed or the plan."""
        while showings := self.upcoming():
            trials, samples = zip(*(perceive(participant.figure, each) for each in showings), strict=True)
            for trial, answer in zip(trials, participant.answers(trials, np.array(samples)), strict=True):
                assert self.put(trial.number, answer + 1).status_code == 204


def perceive(figure, showing):
    """The trial and the sites that explain where the patches are."""
    sites = figure.sites[np.arange(N_FRAMES) % figure.n_postures] @ [1, 1j]
    x, y, _ = np.moveaxis(showing["patches"], -1, 0)
    misses = np.abs(np.array([x + 1j * y, -x + 1j * y])[..., None] - sites[:, None])
    direction = int(misses.min(axis=-1).sum(axis=(1, 2)).argmin())
    context = {None: "neutral", direction: "same", 1 - direction: "opposite"}[showing["context_direction"]]
    trial = FormTrial(showing["number"], direction, showing["frequency"], None, context)
    return trial, misses[direction].argmin(-1)


def store_runs(database, study, runs):
    """Whole sessions at once, for tests of what comes after."""
    for run in runs:
        cell = run.plan.groups.index(run.stimulus)
        new = plan_session(study.design, built_in(), Start(consent=True), run.seed, study.id, cell)
        answers = (Answer(value=answer + 1, details={"dropped_frames": 0}) for answer in run.answers)
        with database.write() as connection:
            insert_sessions(connection, [new])
            apply_changes(
                connection, [AnswerChange(new.public_id, new.token, *each) for each in enumerate(answers)]
            )
