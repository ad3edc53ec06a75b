"""Form studies, and participants who take part through the HTTP interface."""

import numpy as np

from eigenwalker.form.figures import N_FRAMES
from eigenwalker.form.plan import Plan, Trial
from eigenwalker.installation import open_installation
from eigenwalker.sessions.answers import Answer, Change, apply_changes
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.store import NewSession, insert_sessions
from eigenwalker.sessions.trials import Trial as StoredTrial
from eigenwalker.studies.store import create_study
from eigenwalker.studies.templates import template
from tests.support.visits import Visit


def form_study(settings, experiment, owner=None, **plan):
    definition = template(f"form-{experiment}").model_copy(update={"form": Plan(experiment, **plan)})
    with open_installation(settings) as database:
        return create_study(database, definition, owner and owner.id)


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
    return Trial(showing["number"], direction, showing["frequency"], None, context), misses[direction].argmin(
        -1
    )


def store_runs(database, study, runs):
    """Whole sessions at once, for tests of what comes after."""
    for run in runs:
        trials, cell = [StoredTrial(0, 90)] * run.plan.n_trials, run.plan.groups.index(run.stimulus)
        new = NewSession(
            Rater(consent=True), study.set_id, [], trials, 2, run.seed, study_id=study.id, cell=cell
        )
        answers = (Answer(value=answer + 1, details={"dropped_frames": 0}) for answer in run.answers)
        with database.write() as connection:
            insert_sessions(connection, [new])
            apply_changes(
                connection, [Change(new.public_id, new.token, *each) for each in enumerate(answers)]
            )
