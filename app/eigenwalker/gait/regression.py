"""The two regressions behind an axis, each with exact leave-one-out predictions in closed form.

Both have an intercept. They are built from which walkers were rated, before any rating is seen, so that one
serves any number of shuffles. Shapes: n walkers, k of them rated, and s rows of shuffled ratings.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.space import principal_components

# The share of the ratings' variance that the walk explains is uniform on 0 to 1, and summed over these bins.
SIGNAL_EDGES = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.98, 1])
# Any statistic gives a valid permutation test. Two of the bins give nearly all the power, and much sooner.
TESTED_BINS = slice(1, 4, 2)
CHANCE_OF_A_CUE = 0.8
SHARE_OF_THE_CUE = 0.6
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Prior:
    """A trait is a random mix of the `blend` columns, plus at most one of the `cues` columns."""

    blend: Floats
    """Shape (n, any), centred, with a total variance of 1 or no columns."""
    cues: Floats
    """Shape (n, any), each column standardised."""


def correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's r along the last axis, and 0 where either side is constant."""
    first, second = _centred(first), _centred(second)
    spread = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return np.asarray((first * second).sum(axis=-1) / np.where(spread > 0, spread, np.inf))


def _centred(values: Floats) -> Floats:
    return np.asarray(values - values.mean(axis=-1, keepdims=True))


def _posterior(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=(0, 1)))
    return np.asarray(weights / weights.sum(axis=(0, 1)))


class _Design:
    """The rated walkers' features as principal components, of each of which a fit keeps a share."""

    def __init__(self, features: Floats, rated: Ints) -> None:
        self._features = features
        self._rated = _centred(features[rated].T)
        self.vectors, self.squares = principal_components(self._rated.T)

    def predict(self, kept: Floats, values: Floats) -> Floats:
        """The sum of the fits to rows of `values`, for all n walkers and up to a constant."""
        weights = np.atleast_2d(kept / self.squares * (values @ self.vectors)).sum(axis=0)
        return np.asarray(self._features @ (self._rated @ (self.vectors @ weights)))

    def residuals(self, kept: Floats, values: Floats) -> Floats:
        return _centred(values) - (values @ self.vectors * kept) @ self.vectors.T

    def freedom(self, kept: Floats) -> Floats:
        """One minus each walker's leverage. A residual divided by it is the leave-one-out error."""
        return np.asarray(1 - 1 / len(self.vectors) - kept @ self.vectors.T**2)


class LeastSquares:
    """Ordinary least squares on `features`, shape (n, components): the paper's equation 7."""

    def __init__(self, features: Floats, rated: Ints) -> None:
        self._design = _Design(features, rated)
        self._kept = np.ones_like(self._design.squares)

    def predict(self, values: Floats) -> Floats:
        """The fitted value of every walker of the set, up to a constant."""
        return self._design.predict(self._kept, values)

    def leave_one_out(self, values: Floats) -> Floats:
        freedom = np.maximum(self._design.freedom(self._kept), TINY)
        return values - self._design.residuals(self._kept, values) / freedom

    def strength(self, values: Floats) -> Floats:
        """The leave-one-out correlation of each row of `values`, shape (s, k)."""
        return correlations(values, self.leave_one_out(values))


class BayesianRidge:
    """Ridge regressions for every noise level and every leading cue, averaged by posterior probability.

    The intercept and the scale of the ratings have flat priors and are integrated out. A cue changes the
    ridge regression on the blend by rank one, so one decomposition serves all the models. Arrays over models
    have the shape (noise levels, cues, ...).
    """

    def __init__(self, prior: Prior, rated: Ints) -> None:
        self._design = _Design(prior.blend, rated)
        # The first cue is a column of zeros, for the models without a leading cue.
        self._cues = np.vstack([np.zeros(len(prior.cues)), prior.cues.T])
        self._rated_cues = self._cues[:, rated]
        n_cues = prior.cues.shape[1]
        chances = np.append(1 - CHANCE_OF_A_CUE, np.full(n_cues, CHANCE_OF_A_CUE) / n_cues)

        signal = (SIGNAL_EDGES[1:] + SIGNAL_EDGES[:-1])[:, None] / 2
        ratios = signal / (1 - signal)
        shrinkage = 1 / (1 + ratios * (1 - SHARE_OF_THE_CUE) * self._design.squares)
        self._kept = 1 - shrinkage
        self._cue_residuals = self._design.residuals(self._kept[:, None], self._rated_cues)
        cue_variance = ratios * SHARE_OF_THE_CUE
        self._precisions = np.einsum("lck,ck->lc", self._cue_residuals, self._rated_cues) + 1 / cue_variance
        probes = self._cue_residuals[TESTED_BINS] / np.sqrt(self._precisions[TESTED_BINS, :, None])
        self._cue_probes = probes.astype(np.float32)
        self._blend_probes = self._design.vectors.T.astype(np.float32)
        # Each model's prior, less its penalty for being flexible.
        self._log_weights = np.log(np.outer(np.diff(SIGNAL_EDGES), chances)) + 0.5 * (
            np.log(shrinkage).sum(axis=1, keepdims=True) - np.log(cue_variance * self._precisions)
        )

    @staticmethod
    @lru_cache(maxsize=4)
    def shared(prior: Prior, rated: tuple[int, ...]) -> "BayesianRidge":
        """Cached: an axis and its verdict need the same one, and so do all who rate the whole set."""
        return BayesianRidge(prior, np.array(rated))

    def _fit(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """The blend's residuals at each noise level, and each model's cue slope and sum of squares."""
        residuals = self._design.residuals(self._kept, values)
        slopes = self._cue_residuals @ values / self._precisions
        return residuals, slopes, (residuals @ _centred(values))[:, None] - slopes**2 * self._precisions

    def predict(self, values: Floats) -> Floats:
        """The posterior mean of every walker of the set, up to a constant."""
        _, slopes, unexplained = self._fit(values)
        posterior = _posterior(self._log_weights - (len(values) - 1) / 2 * np.log(unexplained))
        slopes *= posterior
        left_to_blend = np.outer(posterior.sum(axis=1), values) - slopes @ self._rated_cues
        return np.asarray(slopes.sum(axis=0) @ self._cues + self._design.predict(self._kept, left_to_blend))

    def leave_one_out(self, values: Floats) -> Floats:
        """Each value predicted from the others, with the models weighed anew without it."""
        residuals, slopes, unexplained = self._fit(values)
        residuals = residuals[:, None] - slopes[..., None] * self._cue_residuals
        freedom = (
            self._design.freedom(self._kept)[:, None] - self._cue_residuals**2 / self._precisions[..., None]
        )
        errors = residuals / freedom
        left = np.maximum(unexplained[..., None] - errors * residuals, TINY * unexplained.min())
        logs = self._log_weights[..., None] - 0.5 * np.log(freedom) - (len(values) - 2) / 2 * np.log(left)
        return np.asarray(values - (_posterior(logs) * errors).sum(axis=(0, 1)))

    def strength(self, values: Floats) -> Floats:
        """The log Bayes factor against pure noise of each row of `values`, shape (s, k), up to a constant."""
        # These arrays are large, so they are worked in place and in single precision.
        unit = _centred(values).astype(np.float32).T
        unit /= np.sqrt(np.einsum("ks,ks->s", unit, unit))
        by_blend = self._kept[TESTED_BINS].astype(np.float32) @ (self._blend_probes @ unit) ** 2
        logs = self._cue_probes @ unit
        np.square(logs, out=logs)
        np.subtract(1 - by_blend[:, None], logs, out=logs)
        np.log(logs, out=logs)
        logs *= (1 - len(unit)) / 2
        logs += self._log_weights[TESTED_BINS, :, None].astype(np.float32)
        peak = logs.max(axis=(0, 1))
        logs -= peak
        return np.asarray(peak + np.log(np.exp(logs, out=logs).sum(axis=(0, 1))), dtype=np.float64)
