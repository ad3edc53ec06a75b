"""From participants' answers to the paper's analyses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.form.figures import Figure, FigureName, figure
from eigenwalker.form.fitting import DEFAULT_OBSERVER, ContextFit, fit_context
from eigenwalker.form.images import (
    ClassificationImage,
    Correlation,
    classification_image,
    correlate,
    model_image,
)
from eigenwalker.form.observer import Observer
from eigenwalker.form.plan import CONTEXTS, RATIOS, FormTrial, Plan
from eigenwalker.form.samples import draw
from eigenwalker.form.staircase import STAIRCASE_TRIALS
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.stats.anova import Effect, mixed_anova
from eigenwalker.stats.weighting import weighted_mean

FACTORS = ("spatial frequency", "context")


@dataclass(frozen=True, eq=False)
class Run:
    """One participant's way through a plan. `answers` are the reported directions, from trial 0 on."""

    plan: Plan
    stimulus: FigureName
    seed: int
    answers: tuple[int, ...]

    @cached_property
    def trials(self) -> list[FormTrial]:
        """The answered trials, then those that are already determined."""
        return self.plan.trials(self.seed, self.answers)

    @cached_property
    def followed(self) -> Bools:
        """Whether each answer followed the position cue."""
        return np.equal(self.answers, [trial.direction for trial in self.trials[: len(self.answers)]])

    @property
    def levels(self) -> list[float]:
        return [trial.frequency for trial in self.trials[: min(len(self.answers), STAIRCASE_TRIALS)]]

    @property
    def point_of_equality(self) -> float | None:
        if len(self.answers) < STAIRCASE_TRIALS:
            return None
        return self.plan.staircase.point_of_equality(self.followed[:STAIRCASE_TRIALS])

    @property
    def position_share(self) -> float | None:
        main = self.followed[STAIRCASE_TRIALS:]
        return float(main.mean()) if main.size else None

    @cached_property
    def counts(self) -> Floats:
        """How many answers followed orientation, then position, by `RATIOS` and `CONTEXTS`."""
        counts = np.zeros((2, len(RATIOS), len(CONTEXTS)))
        for trial, followed in zip(self.trials, self.followed, strict=False):
            if trial.ratio and trial.context:
                counts[int(followed), RATIOS.index(trial.ratio), CONTEXTS.index(trial.context)] += 1
        return counts

    @property
    def shares(self) -> Floats:
        """The share that followed position; NaN where there is no answer yet."""
        with np.errstate(invalid="ignore"):
            return np.asarray(self.counts[1] / self.counts.sum(axis=0))

    @property
    def is_analysed(self) -> bool:
        """A run needs half of its main trials, and some variety, to count. It weighs by its answers."""
        if 2 * len(self.answers) < self.plan.n_trials + STAIRCASE_TRIALS:
            return False
        if self.plan.experiment == "images":
            return self.position_share not in (0, 1)
        return not np.isnan(self.shares).any()


@dataclass(frozen=True, eq=False)
class Image:
    """A classification image without its null, which is large."""

    z: Floats
    corrected_z: float
    n_trials: int

    @classmethod
    def of(cls, image: ClassificationImage) -> "Image":
        return cls(image.z, image.corrected_z, image.n_trials)


@dataclass(frozen=True, eq=False)
class Images:
    """Experiment 1. The model's image is there before anyone has taken part."""

    model: Image
    people: Image | None = None
    correlation: Correlation | None = None

    @property
    def by_source(self) -> dict[str, Image]:
        return ({"people": self.people} if self.people else {}) | {"model": self.model}


@dataclass(frozen=True, eq=False)
class Conditions:
    """Experiments 2 and 3. `shares` is (participants, ratios, contexts); one person has no standard error."""

    shares: Floats
    mean: Floats
    standard_error: Floats
    fit: ContextFit


@dataclass(frozen=True, eq=False)
class FigureGroup:
    """Everyone who saw one figure."""

    figure: Figure
    runs: Sequence[Run]
    images: Images | None = None
    conditions: Conditions | None = None

    @property
    def n_analysed(self) -> int:
        return sum(run.is_analysed for run in self.runs)

    @property
    def points_of_equality(self) -> list[float]:
        return [point for run in self.runs if (point := run.point_of_equality) is not None]


@dataclass(frozen=True, eq=False)
class Results:
    """`anovas` holds "both" for the mixed analysis, and each figure's name for its group alone."""

    plan: Plan
    groups: Sequence[FigureGroup]
    anovas: dict[str, list[Effect]]


def analyse(
    plan: Plan, runs: Sequence[Run], walkers: WalkerSet | None = None, observer: Observer = DEFAULT_OBSERVER
) -> Results:
    """`walkers` is the study's set, if it is not the built-in one."""
    groups = [
        _group(plan, figure(name, walkers), [run for run in runs if run.stimulus == name], observer)
        for name in plan.groups
    ]
    # An analysis of variance weighs everyone alike, so it takes only those who have finished.
    finished = {
        group.figure.name: [run.shares for run in group.runs if len(run.answers) == plan.n_trials]
        for group in groups
        if group.conditions
    }
    scores = {name: np.array(shares) for name, shares in finished.items() if len(shares) > 1}
    anovas = {"both": mixed_anova(list(scores.values()), FACTORS, "stimulus")} if len(scores) > 1 else {}
    return Results(plan, groups, anovas | {name: mixed_anova([s], FACTORS) for name, s in scores.items()})


def _group(plan: Plan, figure: Figure, runs: Sequence[Run], observer: Observer) -> FigureGroup:
    analysed = [run for run in runs if run.is_analysed]
    if plan.experiment == "images":
        return FigureGroup(figure, runs, images=_images(figure, analysed, observer))
    return FigureGroup(figure, runs, conditions=_conditions(figure, analysed, observer) if analysed else None)


def _images(figure: Figure, runs: Sequence[Run], observer: Observer) -> Images:
    model = _model_image(figure, observer)
    if not runs:
        return Images(model)
    participants = (
        (draw(figure, run.seed, range(STAIRCASE_TRIALS, len(run.answers))), run.followed[STAIRCASE_TRIALS:])
        for run in runs
    )
    people = classification_image(figure, participants)
    return Images(model, Image.of(people), correlate(people, model.z))


@lru_cache(maxsize=8)
def _model_image(figure: Figure, observer: Observer) -> Image:
    return Image.of(model_image(figure, observer=observer))


def _conditions(figure: Figure, runs: Sequence[Run], observer: Observer) -> Conditions:
    shares = np.array([run.shares for run in runs])
    mean, error = weighted_mean(shares, np.array([run.counts.sum(axis=0) for run in runs]))
    return Conditions(shares, mean, error, fit_context(figure, mean, observer))
