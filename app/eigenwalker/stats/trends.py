"""How answers change along an axis. Participants are the unit of every interval, and each gives one row."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigenwalker.arrays import Floats

MIN_PARTICIPANTS = 3
THRESHOLD = 0.75
MOST_LAPSES = 0.2
# Thresholds below this share of the smallest level all predict the same choices.
FINEST = 0.1


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """0 where the interval includes 0."""
        return (self.low > 0) - (self.high < 0)


def _estimate(value: float, standard_error: float, n: int) -> Estimate:
    from scipy.special import stdtrit

    margin = float(stdtrit(n - 1, 0.975) * standard_error)
    return Estimate(value, value - margin, value + margin)


def mean_of(values: Floats) -> Estimate:
    """Of one value a participant, by Student's t."""
    return _estimate(float(values.mean()), values.std(ddof=1) / np.sqrt(len(values)), len(values))


def slopes(levels: Floats, means: Floats) -> Floats:
    """Each participant's least-squares slope, from their mean ratings of shape (n, levels)."""
    centred = levels - levels.mean()
    return np.asarray(means @ centred / (centred @ centred))


@dataclass(frozen=True)
class Psychometric:
    """A cumulative normal through 50% at 0, of which the share `lapses` is replaced by guesses."""

    sensitivity: float
    """One over the level at which the curve reaches 75%. Unlike that level, it is 0 for guessing."""
    lapses: float

    def at(self, levels: Floats) -> Floats:
        from scipy.special import ndtr, ndtri

        attentive = 1 - self.lapses
        z = ndtri(0.5 + (THRESHOLD - 0.5) / attentive) * self.sensitivity * levels
        return np.asarray(0.5 + attentive * (ndtr(z) - 0.5))


def _most_likely(levels: Floats, shares: Floats, start: Psychometric) -> Psychometric:
    from scipy.optimize import minimize

    def misfit(parameters: Floats) -> float:
        expected = Psychometric(*parameters).at(levels).clip(1e-9, 1 - 1e-9)
        return -float(shares @ np.log(expected) + (1 - shares) @ np.log1p(-expected))

    most = 1 / (FINEST * levels.min())
    bounds = [(-most, most), (0, MOST_LAPSES)]
    found = minimize(misfit, [start.sensitivity, start.lapses], bounds=bounds, tol=1e-12)
    return Psychometric(*map(float, found.x))


def fit_psychometric(levels: Floats, shares: Floats) -> tuple[Psychometric, Estimate]:
    """The group's curve, and its sensitivity with a jackknife interval.

    `shares`, of shape (n, levels), say how often each participant chose the high end at each positive level.
    """
    n, total = len(shares), shares.sum(axis=0)
    curve = _most_likely(levels, total / n, Psychometric(1 / levels.max(), MOST_LAPSES / 4))
    without = [_most_likely(levels, (total - own) / (n - 1), curve).sensitivity for own in shares]
    return curve, _estimate(curve.sensitivity, float(np.std(without) * np.sqrt(n - 1)), n)
