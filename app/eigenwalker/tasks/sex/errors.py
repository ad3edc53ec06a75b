"""People and a linear classifier at telling sex from a walk (Troje 2008, figures 12.1 and 12.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.attribute_axis import AttributeAxis, attribute_axis
from eigenwalker.gait.axis import Method
from eigenwalker.gait.conditions import Condition, rated_space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.answers import Rated
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import divide, totals
from eigenwalker.stats.weighting import weighted_mean
from eigenwalker.tasks.sex.truth import right_answers

INFORMATION: tuple[Condition, ...] = ("full", "size_normalised", "kinematics_only", "structure_only")
METHODS: tuple[Method, ...] = ("paper", "bayes")
# The chapter's best classifier had four Eigenwalkers.
PAPER_COMPONENTS = 4


@dataclass(frozen=True)
class PeopleErrors:
    """The share of wrong answers, and its standard error over people. None without enough people."""

    condition: Condition
    view: int
    n_people: int
    percent: float | None
    standard_error: float | None


@dataclass(frozen=True)
class ClassifierErrors:
    condition: Condition
    method: Method
    n_walkers: int
    percent: float


@dataclass(frozen=True)
class Misses:
    """For each judged walker, hardest first: people's errors in percent, and whether the classifier errs.

    `correlation` is between people's errors and how far to the wrong side the classifier puts a walker.
    """

    percent: list[float]
    classifier_wrong: list[bool]
    percent_where_wrong: float | None
    percent_where_right: float | None
    correlation: float | None


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None


def _group(cohort: Cohort, condition: Condition) -> list[Rated]:
    return [rated for session, rated in cohort.attendees if session.counts and session.condition == condition]


def people_errors(cohort: Cohort, condition: Condition, views: Sequence[int]) -> list[PeopleErrors]:
    """Each person weighs as much as they have answered."""
    right, group = right_answers(cohort.walker_set), _group(cohort, condition)
    wrong, judged = np.zeros((2, len(views), len(group)))
    for person, rated in enumerate(group):
        in_view = rated.views[:, None] == np.array(views)
        wrong[:, person] = in_view[rated.values != right[rated.walkers]].sum(axis=0)
        judged[:, person] = in_view.sum(axis=0)
    bars = []
    for view, errors, counts in zip(views, wrong, judged, strict=True):
        rates, counts = 100 * errors[counts > 0] / counts[counts > 0], counts[counts > 0]
        mean, error = weighted_mean(rates, counts) if len(rates) else (np.nan, np.nan)
        figures = (None if np.isnan(figure) else float(figure) for figure in (mean, error))
        bars.append(PeopleErrors(condition, view, len(rates), *figures))
    return bars


@lru_cache(maxsize=32)
def _classifier(walker_set: WalkerSet, condition: Condition, method: Method) -> AttributeAxis | None:
    known = [float(answer) or None for answer in right_answers(walker_set)]
    try:
        return attribute_axis(rated_space(walker_set, condition), known, method, PAPER_COMPONENTS)
    except ConflictError:
        return None


def classifier_errors(walker_set: WalkerSet) -> list[ClassifierErrors]:
    """Each walker is classified by a regression on all the others."""
    return [
        ClassifierErrors(condition, method, classifier.sample_size, 100 * (1 - classifier.accuracy))
        for condition in INFORMATION
        for method in METHODS
        if (classifier := _classifier(walker_set, condition, method)) and classifier.accuracy is not None
    ]


def shared_misses(cohort: Cohort, condition: Condition) -> Misses | None:
    """One group of people against the ridge classifier that has the same information."""
    walker_set = cohort.walker_set
    group, classifier = _group(cohort, condition), _classifier(walker_set, condition, "bayes")
    if not group or classifier is None or classifier.misclassified is None:
        return None
    walkers, values = np.hstack([rated.on_scale(0) for rated in group])
    errors = totals(walkers, 100.0 * (values != right_answers(walker_set)[walkers]), len(walker_set))
    rates = divide(errors, np.bincount(walkers, minlength=len(walker_set)))[classifier.axis.rated]
    judged = np.argsort(-rates, kind="stable")[: np.count_nonzero(~np.isnan(rates))]
    rates, wrong = rates[judged], classifier.misclassified[judged]
    wrongness = -(classifier.axis.loo_predictions * classifier.axis.ratings)[judged]
    correlation = float(pearson(rates, wrongness)) if len(rates) > 2 and np.ptp(rates) else None
    return Misses(rates.tolist(), wrong.tolist(), _mean(rates[wrong]), _mean(rates[~wrong]), correlation)
