"""People and a linear classifier at telling sex from a walk (Troje 2008, figures 12.1 and 12.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Row

from eigenwalker.arrays import Bools, Floats, Ints
from eigenwalker.errors import ConflictError
from eigenwalker.gait.attribute_axis import AttributeAxis, attribute_axis
from eigenwalker.gait.axis import Method
from eigenwalker.gait.conditions import Condition, rated_space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import divide, totals
from eigenwalker.stats.weighting import weighted_mean
from eigenwalker.tasks.sex.truth import right_answers

INFORMATION: tuple[Condition, ...] = ("full", "size_normalised", "kinematics_only", "structure_only")
METHODS: tuple[Method, ...] = ("paper", "bayes")
# The chapter's best classifier had four Eigenwalkers.
CLASSIFIER_COMPONENTS = 4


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


class Judgements(NamedTuple):
    """One session's answers under one condition."""

    session: Row[*tuple[Any, ...]]
    condition: Condition
    views: Ints
    walkers: Ints
    wrong: Bools


def judgements(cohort: Cohort, conditions: Sequence[Condition], within: bool) -> list[Judgements]:
    """With `within`, a session has a scale for each of the `conditions`."""
    right, found = right_answers(cohort.walker_set), []
    for session, rated in cohort.attendees:
        wrong = rated.values != right[rated.walkers]
        for scale, condition in enumerate(conditions if within else [session.condition]):
            if (here := rated.scales == scale).any():
                found.append(
                    Judgements(session, condition, rated.views[here], rated.walkers[here], wrong[here])
                )
    return found


def _group(judged: Sequence[Judgements], condition: Condition) -> list[Judgements]:
    return [each for each in judged if each.session.counts and each.condition == condition]


def people_errors(
    judged: Sequence[Judgements], conditions: Sequence[Condition], views: Sequence[int]
) -> list[PeopleErrors]:
    """Each person weighs as much as they have answered."""
    bars = []
    for condition, view in product(conditions, views):
        seen = [wrong for each in _group(judged, condition) if (wrong := each.wrong[each.views == view]).size]
        counts = np.array([wrong.size for wrong in seen], float)
        rates = 100 * np.array([np.count_nonzero(wrong) for wrong in seen]) / counts
        mean, error = weighted_mean(rates, counts) if seen else (np.nan, np.nan)
        figures = (None if np.isnan(figure) else float(figure) for figure in (mean, error))
        bars.append(PeopleErrors(condition, view, len(seen), *figures))
    return bars


@lru_cache(maxsize=32)
def _classifier(walker_set: WalkerSet, condition: Condition, method: Method) -> AttributeAxis | None:
    known = [float(answer) or None for answer in right_answers(walker_set)]
    try:
        return attribute_axis(rated_space(walker_set, condition), known, method, CLASSIFIER_COMPONENTS)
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


def shared_misses(walker_set: WalkerSet, judged: Sequence[Judgements], condition: Condition) -> Misses | None:
    """One group of people against the ridge classifier that has the same information."""
    group, classifier = _group(judged, condition), _classifier(walker_set, condition, "bayes")
    if not group or classifier is None or classifier.misclassified is None:
        return None
    walkers = np.hstack([each.walkers for each in group])
    errors = totals(walkers, np.hstack([each.wrong for each in group]).astype(float) * 100, len(walker_set))
    rates = divide(errors, np.bincount(walkers, minlength=len(walker_set)))[classifier.axis.rated]
    order = np.argsort(-rates, kind="stable")[: np.count_nonzero(~np.isnan(rates))]
    rates, wrong = rates[order], classifier.misclassified[order]
    wrongness = -(classifier.axis.loo_predictions * classifier.axis.ratings)[order]
    correlation = float(pearson(rates, wrongness)) if len(rates) > 2 and np.ptp(rates) else None
    return Misses(rates.tolist(), wrong.tolist(), _mean(rates[wrong]), _mean(rates[~wrong]), correlation)
