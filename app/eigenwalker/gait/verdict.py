"""Do one person's ratings follow anything in the walk? A verdict that may be read after every rating.

Three explanations compete: a direction in the space, asymmetry, and distance from the average walker. Their
Bayes factors add up to one statistic, so three tests cost the error rate of one. A permutation test makes its
p value exact for any habit of answering, and the level it must reach allows for all the looks. Failing that,
the same walkers may still get the same ratings again, for a reason that none of the three predicts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.axis import RatedValues, mean_ratings
from eigenwalker.gait.axis_prior import asymmetry_prior, distance_prior, visible_prior
from eigenwalker.gait.order import OPENING
from eigenwalker.gait.permutation import SHUFFLES, permutation_p
from eigenwalker.gait.regression import BayesianRidge
from eigenwalker.gait.space import Space
from eigenwalker.stats.correlations import pearson

VerdictKind = Literal["linear", "asymmetry", "distance", "repeatable", "unclear"]
KINDS: tuple[VerdictKind, ...] = ("linear", "asymmetry", "distance")
PRIORS = (visible_prior, asymmetry_prior, distance_prior)
CHANCES = np.array([0.8, 0.1, 0.1])
# Calibrated on random clickers in benchmarks/accuracy.py.
FIRST_LEVEL = 0.0075
LEVEL_DECAY = 1.5
LEAST_LEVEL = 1 / (SHUFFLES + 1)
MIN_REPEATS = 20


@dataclass(frozen=True, eq=False)
class Verdict:
    kind: VerdictKind
    scores: Floats | None = None
    """For asymmetry and distance: what the ratings follow, for every walker, rising with the ratings."""
    rises: bool | None = None
    """For asymmetry and distance: whether more of it gets higher ratings."""

    @property
    def consistent(self) -> bool:
        return self.kind != "unclear"


def level(n_ratings: int) -> float:
    """The p value that a look must reach. It falls as looks add up, down to the least that shuffles give."""
    return max(FIRST_LEVEL * math.pow(OPENING / max(n_ratings, OPENING), LEVEL_DECAY), LEAST_LEVEL)


def judge(space: Space, walker_indices: Ints | Sequence[int], values: RatedValues) -> Verdict:
    """The verdict on ratings in the order of their trials. It does not depend on the axis's method."""
    walkers = np.asarray(walker_indices, dtype=np.intp)
    passes = _passes(walkers)
    # A rater may be kinder from one view, or later on. That says nothing about the walkers.
    centred = values - (np.bincount(passes, values) / np.bincount(passes))[passes]
    rated, ratings = mean_ratings(walkers, centred)
    if np.ptp(ratings) < 1e-9:
        return Verdict("unclear")
    models = [BayesianRidge.shared(prior(space), tuple(rated.tolist())) for prior in PRIORS]

    def support(rows: Floats) -> Floats:
        return np.asarray(np.log(CHANCES)[:, None] + [model.strength(rows) for model in models])

    # The opening walkers are more unusual than the rest, so a mood that drifts would pass for a judgement.
    opening = np.isin(rated, walkers[:OPENING])
    needed = level(len(values))
    if permutation_p(lambda rows: np.logaddexp.reduce(support(rows)), ratings, opening, needed) > needed:
        return Verdict("repeatable" if _repeats_agree(walkers, centred, passes) else "unclear")
    best = int(support(ratings[None]).argmax())
    if KINDS[best] == "linear":
        return Verdict("linear")
    scores = models[best].predict(ratings)
    return Verdict(KINDS[best], scores, bool(pearson(scores, PRIORS[best](space).cues.mean(axis=1)) > 0))


def _passes(walkers: Ints) -> Ints:
    """For each trial, how often its walker has been rated before."""
    order = walkers.argsort(kind="stable")
    return (np.arange(len(walkers)) - walkers[order].searchsorted(walkers[order]))[order.argsort()]


def _repeats_agree(walkers: Ints, centred: Floats, passes: Ints) -> bool:
    """Whether a walker's ratings are more alike than in every one of the shuffles."""
    if np.count_nonzero(passes) < MIN_REPEATS:
        return False
    order = walkers.argsort(kind="stable")
    is_first = passes[order] == 0

    def agreement(rows: Floats) -> Floats:
        return np.asarray((np.add.reduceat(rows, np.flatnonzero(is_first), axis=1) ** 2).sum(axis=1))

    return permutation_p(agreement, centred[order] / centred.std(), is_first, LEAST_LEVEL) <= LEAST_LEVEL
