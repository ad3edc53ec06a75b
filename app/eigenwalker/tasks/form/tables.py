"""A form study's answers and analyses as tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np

from eigenwalker.form.figures import figure
from eigenwalker.form.plan import CONTEXTS, RATIOS
from eigenwalker.sessions.columns import ANSWERED_AT, DEVICE, EXCLUDED, HIDDEN_MS, PERSON, REPEATED, SESSION
from eigenwalker.tabular.table import Column, Table, codebook
from eigenwalker.tasks.form.study import FAULTS, FormStudy
from eigenwalker.tasks.questions.stored import Asked

Rows = Iterator[Sequence[Any]]
Declaration = tuple[str, Sequence[Column], Callable[[FormStudy], Rows]]

STIMULUS = Column("stimulus", "text", "walker or square.")
SEED = Column("seed", "text", "With the trial's number, it gives every patch that was shown.")
RATIO = Column("ratio", "number", "Spatial frequency over the point of equality; empty in the staircase.")
CONTEXT = Column("context", "text", "neutral, or moving the same way as the position cue or the opposite.")
N_ANALYSED = Column("n_participants", "integer", "Participants in this analysis.")
DETAILS = (
    Column("shown_ms", "number", "How long the stimulus was on the screen."),
    Column("dropped_frames", "number", "How many of the 60 frames were never drawn."),
    Column("cropped_patches", "number", "Patches beyond the screen's edge, or within two sigmas of it."),
    Column("cropped_context", "number", "The share of the noise or the crowd beyond the screen's edge."),
    Column("pixels_per_deg", "number", "CSS pixels in a degree of visual angle."),
)


def _trials(study: FormStudy) -> Rows:
    directions = {name: figure(name, study.cohort.walker_set).directions for name in study.plan.groups}
    for person in study.participants:
        run = person.run
        names = directions[run.stimulus]
        for trial, answer, stored in zip(run.trials, run.answers, person.answers, strict=False):
            yield (
                *(
                    person.session.id,
                    person.session.repeated,
                    person.session.excluded,
                    run.stimulus,
                    str(run.seed),
                    trial.number,
                ),
                "staircase" if trial.ratio is None else "main",
                *(trial.frequency, trial.ratio, trial.context),
                *(names[trial.direction], names[answer], stored.value, answer == trial.direction),
                *(stored.response_ms, stored.hidden_ms, stored.answered_at),
                *((stored.details or {}).get(column.name) for column in DETAILS),
            )


TRIALS: Declaration = (
    "One row an answer.",
    (
        *(SESSION, REPEATED, EXCLUDED, STIMULUS, SEED),
        Column("trial", "integer", "Counted from 0."),
        Column("part", "text", "staircase or main."),
        Column("frequency", "number", "The patches' spatial frequency in cycles a degree."),
        *(RATIO, CONTEXT),
        Column("position_direction", "text", "The position cue's direction; orientation has the other."),
        Column("answer", "text", "The direction reported."),
        Column("value", "integer", "The answer as stored: 1 for left or clockwise, 2 for the other."),
        Column("followed_position", "boolean", "The answer is the position cue's direction."),
        Column("response_ms", "integer", "From the end of the stimulus to the answer."),
        HIDDEN_MS,
        ANSWERED_AT,
        *DETAILS,
    ),
    _trials,
)


def _asked(study: FormStudy) -> Asked:
    return Asked(study.cohort.snapshot, [study.cohort.study_id])


def _participants(study: FormStudy) -> Rows:
    answered = _asked(study).values([person.session.id for person in study.participants])
    for person in study.participants:
        run = person.run
        yield (
            *(person.session.id, person.session.repeated, person.session.excluded),
            *(run.stimulus, str(run.seed), len(run.answers)),
            run.is_analysed and person.session.counts and person.saw_the_stimulus,
            *(run.point_of_equality, run.position_share),
            *map(person.trials_with, FAULTS),
            *((person.session.device or {}).get(column.name) for column in DEVICE),
            *(getattr(person.session, column.name) for column in PERSON),
            person.session.created_at,
            *answered[person.session.id],
        )


PARTICIPANTS: Declaration = (
    "One row a participant.",
    (
        *(SESSION, REPEATED, EXCLUDED, STIMULUS, SEED),
        Column("n_answers", "integer", "Trials answered, the staircase included."),
        Column(
            "analysed",
            "boolean",
            "The participant is in the images, or the conditions; if finished, the ANOVA.",
        ),
        Column("point_of_equality", "number", "The staircase's estimate in cycles a degree."),
        Column("position_share", "number", "The share of main trials that followed position."),
        Column("trials_with_dropped_frames", "integer", "Trials that lost at least one frame."),
        Column("trials_with_cropped_patches", "integer", "Trials on which the screen cut off a patch."),
        Column("trials_with_cropped_context", "integer", "Trials on which it cut off noise or crowd."),
        *(*DEVICE, *PERSON),
        Column("started_at", "time", "When the person agreed to take part."),
    ),
    _participants,
)


def _images(study: FormStudy) -> Rows:
    for group in study.results.groups:
        limbs = group.figure.site_places[0]
        for source, image in group.images.by_source.items() if group.images else ():
            for (posture, site), z in np.ndenumerate(image.z):
                x, y = group.figure.sites[posture, site].tolist()
                limb = group.figure.limb_names[limbs[site]]
                yield group.figure.name, source, posture, site, limb, x, y, float(z), image.corrected_z


IMAGES: Declaration = (
    "The classification images before any threshold, for a leftward walker or a clockwise square.",
    (
        STIMULUS,
        Column("source", "text", "people, or the simulated model."),
        Column("posture", "integer", "The frame within a step or a quarter turn."),
        Column("site", "integer", "One of the 256 places where a patch can fall."),
        Column("limb", "text", "The part of the figure that the site is on."),
        Column("x_deg", "number", "Degrees to the right of the centre."),
        Column("y_deg", "number", "Degrees above the centre."),
        Column("z", "number", "Positive where a patch goes with answers that follow position."),
        Column("corrected_z", "number", "The level of |z| that chance passes in 5% of whole images."),
    ),
    _images,
)


def _correlation(study: FormStudy) -> Rows:
    for group in study.results.groups:
        if group.images and group.images.correlation:
            yield group.figure.name, group.n_analysed, *astuple(group.images.correlation)


CORRELATION: Declaration = (
    "How much people's classification image resembles the model's.",
    (
        *(STIMULUS, N_ANALYSED),
        Column("r", "number", "Pearson's correlation between the two images."),
        Column("z", "number", "The correlation in standard deviations of the permutation null."),
        Column("p", "number", "The one-sided permutation p-value."),
    ),
    _correlation,
)


def _conditions(study: FormStudy) -> Rows:
    for group in study.results.groups:
        if found := group.conditions:
            for cell in np.ndindex(found.mean.shape):
                yield (
                    *(group.figure.name, RATIOS[cell[0]], CONTEXTS[cell[1]], group.n_analysed),
                    *(
                        values.item(cell)
                        for values in (found.mean, found.standard_error, found.fit.predicted)
                    ),
                    *(found.fit.weights.item(cell[0]), found.fit.prior, found.fit.rmse),
                )


BY_CONDITION: Declaration = (
    "One row a condition, with the model's fit.",
    (
        *(STIMULUS, RATIO, CONTEXT, N_ANALYSED),
        Column("position_share", "number", "The mean share of answers that followed position."),
        Column("standard_error", "number", "Of that mean, over participants."),
        Column("model_share", "number", "The fitted observer's share."),
        Column("weight", "number", "The position module's weight, fitted to the neutral condition."),
        Column("prior", "number", "The fitted prior for the context's direction; under 0.5 is against it."),
        Column("rmse", "number", "The fit's error over the six conditions with a moving context."),
    ),
    _conditions,
)


def _anova(study: FormStudy) -> Rows:
    return ((name, *astuple(effect)) for name, found in study.results.anovas.items() for effect in found)


ANOVA: Declaration = (
    "Analyses of variance of the share that followed position.",
    (
        Column("stimuli", "text", "both for the mixed analysis, or the one group analysed alone."),
        Column("effect", "text", "A main effect or an interaction."),
        Column("df_effect", "integer", "The effect's degrees of freedom."),
        Column("df_error", "integer", "The error's degrees of freedom."),
        Column("f", "number", "The F ratio, from type III sums of squares."),
        Column("p", "number", "The p-value if sphericity holds."),
        Column("epsilon", "number", "The Greenhouse-Geisser epsilon."),
        Column("p_corrected", "number", "The p-value with that correction."),
        Column("partial_eta_squared", "number", "The effect's share of itself plus its error."),
    ),
    _anova,
)


def lab_tables(study: FormStudy) -> dict[str, Table]:
    """The tables of the study's experiment. An analysis runs only when its rows are read."""
    people = (PARTICIPANTS[0], [*PARTICIPANTS[1], *_asked(study).columns], _participants)
    declared = {"trials": TRIALS, "participants": people} | (
        {"images": IMAGES, "correlation": CORRELATION}
        if study.plan.experiment == "images"
        else {"conditions": BY_CONDITION, "anova": ANOVA}
    )
    tables = {
        name: Table(
            f"form-{name}", description, columns, partial(rows, study), simulated=study.cohort.simulated
        )
        for name, (description, columns, rows) in declared.items()
    }
    return tables | {"codebook": codebook(list(tables.values()))}
