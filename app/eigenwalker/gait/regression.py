"""The two regressions behind an axis, each with exact leave-one-out predictions in closed form.

Both have an intercept. They are built from which walkers were rated, before any rating is seen, so that one
serves any number of shuffles. Shapes: n walkers, k of them rated, and s rows of shuffled ratings.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.space import principal_components
from eigenwalker.stats.correlations import pearson

# The share of the ratings' variance that the walk explains is uniform on 0 to 1, and summed over these bins.
SIGNAL_EDGES = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.98, 1])
# Any statistic gives a valid permutation test. Two of the bins give nearly all the power, and much sooner.
TESTED_BINS = slice(1, 4, 2)
CHANCE_OF_A_CUE = 0.8
SHARE_OF_THE_CUE = 0.6
TINY = 1e-12
DECISIVE = 12  # A log Bayes factor of 160,000 to 1.
# An array over all models takes 14 kB a walker, and leaving one out needs several.
WALKERS_AT_ONCE = 100
WHOLE_SLICE = slice(None)
SMALL_RIDGE = 200  # Rated walkers. A ridge regression on 1,000 takes 10 MB.


@dataclass(frozen=True, eq=False)
class Prior:
    """A trait is a random mix of the `blend` columns, plus at most one of the `cues` columns."""

    blend: Floats
    """Shape (n, any), centred, with a total variance of 1 or no columns."""
    cues: Floats
    """Shape (n, any), each column standardised."""

    @cached_property
    def cue_rows(self) -> Floats:
        """The cues as rows, after a row of zeros that stands for having no leading cue."""
        return np.vstack([np.zeros(len(self.cues)), self.cues.T])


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

    def freedom(self, kept: Floats, walkers: slice = WHOLE_SLICE) -> Floats:
        """One minus each walker's leverage. A residual divided by it is the leave-one-out error."""
        return np.asarray(1 - 1 / len(self.vectors) - kept @ self.vectors[walkers].T ** 2)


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
        return pearson(values, self.leave_one_out(values))


class BayesianRidge:
    """Ridge regressions for every noise level and every leading cue, averaged by posterior probability.

    The intercept and the scale of the ratings have flat priors and are integrated out. A cue changes the
    ridge regression on the blend by rank one, so one decomposition serves all the models. Arrays over models
    have the shape (noise levels, cues, ...).
    """

    def __init__(self, prior: Prior, rated: Ints) -> None:
        self._design = _Design(prior.blend, rated)
        self._cues = prior.cue_rows
        self._rated_cues = _centred(self._cues[:, rated])
        n_cues = prior.cues.shape[1]
        chances = np.append(1 - CHANCE_OF_A_CUE, np.full(n_cues, CHANCE_OF_A_CUE) / n_cues)

        signal = (SIGNAL_EDGES[1:] + SIGNAL_EDGES[:-1])[:, None] / 2
        ratios = signal / (1 - signal)
        shrinkage = 1 / (1 + ratios * (1 - SHARE_OF_THE_CUE) * self._design.squares)
        self._kept = 1 - shrinkage
        cue_variance = ratios * SHARE_OF_THE_CUE
        self._cue_components = self._rated_cues @ self._design.vectors
        in_blend = self._kept @ self._cue_components.T**2
        self._precisions = (self._rated_cues**2).sum(axis=1) - in_blend + 1 / cue_variance
        # Each model's prior, less its penalty for being flexible.
        self._log_weights = np.log(np.outer(np.diff(SIGNAL_EDGES), chances)) + 0.5 * (
            np.log(shrinkage).sum(axis=1, keepdims=True) - np.log(cue_variance * self._precisions)
        )

    @staticmethod
    def shared(prior: Prior, rated: tuple[int, ...]) -> "BayesianRidge":
        """Cached: an axis and its verdict need the same one, and so do all who rate the whole set."""
        return (small_ridges if len(rated) <= SMALL_RIDGE else large_ridge)(prior, rated)

    @cached_property
    def _probes(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        in_blend = (self._cue_components * self._kept[TESTED_BINS, None]) @ self._design.vectors.T
        of_cues = (self._rated_cues - in_blend) / np.sqrt(self._precisions[TESTED_BINS, :, None])
        return self._design.vectors.T.astype(np.float32), of_cues.astype(np.float32)

    def _fit(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """The blend's residuals at each noise level, and each model's cue slope and sum of squares."""
        residuals = self._design.residuals(self._kept, values)
        slopes = residuals @ self._rated_cues.T / self._precisions
        return residuals, slopes, (residuals @ _centred(values))[:, None] - slopes**2 * self._precisions

    def predict(self, values: Floats) -> Floats:
        """The posterior mean of every walker of the set, up to a constant."""
        _, slopes, unexplained = self._fit(values)
        posterior = _posterior(self._log_weights - (len(values) - 1) / 2 * np.log(unexplained))
        slopes *= posterior
        left_to_blend = np.outer(posterior.sum(axis=1), values) - slopes @ self._rated_cues
        return np.asarray(slopes.sum(axis=0) @ self._cues + self._design.predict(self._kept, left_to_blend))

    def _evidence(self, values: Floats, unexplained: Floats) -> Floats | None:
        """Each model's log Bayes factor against pure noise, times its prior.

        None unless the values are many, and none is so extreme that it alone could sway a decisive factor.
        """
        squares = _centred(values) ** 2
        if len(values) <= SMALL_RIDGE or squares.max() > 0.1 * squares.sum():
            return None
        return np.asarray(self._log_weights - (len(values) - 1) / 2 * np.log(unexplained / squares.sum()))

    def is_beyond_chance(self, values: Floats) -> bool:
        """Whether no shuffle need be tried: noise reaches a Bayes factor B less than once in B times."""
        evidence = self._evidence(values, self._fit(values)[2])
        return evidence is not None and bool(evidence.max() > DECISIVE)

    def leave_one_out(self, values: Floats) -> Floats:
        """Each value predicted from the others, with the models weighed anew without it."""
        residuals, slopes, unexplained = self._fit(values)
        evidence = self._evidence(values, unexplained)
        # Models that have no weight with all the values have none without one of them. Where that is known,
        # no error is near 0 or all of the sum of squares, so single precision is enough.
        live = np.ones_like(slopes) if evidence is None else evidence > evidence.max() - DECISIVE
        real = np.float64 if evidence is None else np.float32
        bins, cues = models = np.nonzero(live)
        least = unexplained[models].min()
        each_model = slopes, self._precisions, unexplained / least, self._log_weights
        slope, precision, squares, log_weight = (each[models][:, None].astype(real) for each in each_model)
        in_blend = (self._cue_components[cues] * self._kept[bins]).astype(real)
        predicted = np.empty(len(values))
        for start in range(0, len(values), WALKERS_AT_ONCE):
            some = slice(start, start + WALKERS_AT_ONCE)
            of_cues = self._rated_cues[:, some].astype(real)[cues] - in_blend @ self._design.vectors[
                some
            ].T.astype(real)
            missed = residuals[:, some].astype(real)[bins] - slope * of_cues
            freedom = self._design.freedom(self._kept, some).astype(real)[bins] - of_cues**2 / precision
            errors = missed / freedom
            left = np.maximum(squares - errors * missed / real(least), TINY)
            logs = log_weight - 0.5 * np.log(freedom) - (len(values) - 2) / 2 * np.log(left)
            predicted[some] = values[some] - (_posterior(logs[None])[0] * errors).sum(axis=0)
        return predicted

    def strength(self, values: Floats) -> Floats:
        """The log Bayes factor against pure noise of each row of `values`, shape (s, k), up to a constant."""
        # These arrays are large, so they are worked in place and in single precision.
        unit = _centred(values).astype(np.float32).T
        unit /= np.sqrt(np.einsum("ks,ks->s", unit, unit))
        blend_probes, cue_probes = self._probes
        by_blend = self._kept[TESTED_BINS].astype(np.float32) @ (blend_probes @ unit) ** 2
        logs = cue_probes @ unit
        np.square(logs, out=logs)
        np.subtract(1 - by_blend[:, None], logs, out=logs)
        np.log(logs, out=logs)
        logs *= (1 - len(unit)) / 2
        logs += self._log_weights[TESTED_BINS, :, None].astype(np.float32)
        peak = logs.max(axis=(0, 1))
        logs -= peak
        return np.asarray(peak + np.log(np.exp(logs, out=logs).sum(axis=(0, 1))), dtype=np.float64)


def _ridge(prior: Prior, rated: tuple[int, ...]) -> BayesianRidge:
    return BayesianRidge(prior, np.array(rated))


small_ridges, large_ridge = lru_cache(maxsize=4)(_ridge), lru_cache(maxsize=3)(_ridge)
