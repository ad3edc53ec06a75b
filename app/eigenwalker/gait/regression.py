"""The two regressions behind an axis, each with exact leave-one-out predictions in closed form.

Both have an intercept. They are built from the rated walkers alone, so one serves any number of shuffles.
"""

from collections.abc import Sequence

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.space import principal_components

# The share of the ratings' variance that the walk explains is unknown: these values are equally likely.
SIGNAL_SHARES = (np.arange(10) + 0.5) / 10
TINY = 1e-12


def correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's r along the last axis, and 0 where either side is constant."""
    first, second = (side - side.mean(axis=-1, keepdims=True) for side in (first, second))
    spread = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return np.asarray((first * second).sum(axis=-1) / np.maximum(spread, TINY))


def _softmax(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0))


class _Design:
    """The features of all walkers, and the principal components of those of the rated ones."""

    def __init__(self, features: Floats, rated: Ints) -> None:
        self.features = features
        self.centred = features[rated] - features[rated].mean(axis=0)
        self.vectors, self.squares = principal_components(self.centred)

    def slopes(self, values: Floats, kept: Floats) -> Floats:
        """The regression weights when the share `kept` of each component is fitted."""
        return np.asarray(self.centred.T @ (self.vectors @ (kept / self.squares * (values @ self.vectors))))

    def unexplained(self, values: Floats, kept: Floats) -> tuple[Floats, Floats]:
        """The residuals, and one minus each walker's leverage. Their ratio is the leave-one-out error."""
        residuals = (
            values - values.mean(axis=-1, keepdims=True) - (values @ self.vectors * kept) @ self.vectors.T
        )
        return residuals, np.maximum(1 - 1 / len(self.vectors) - kept @ self.vectors.T**2, TINY)


class LeastSquares:
    """Ordinary least squares on `features`, shape (n, components): the paper's equation 7."""

    def __init__(self, features: Floats, rated: Ints) -> None:
        self._design = _Design(features, rated)
        self._kept = np.ones_like(self._design.squares)

    def slopes(self, values: Floats) -> Floats:
        return self._design.slopes(values, self._kept)

    def predict(self, values: Floats) -> Floats:
        """The fitted value of every walker of the set, up to a constant."""
        return self._design.features @ self.slopes(values)

    def leave_one_out(self, values: Floats) -> Floats:
        residuals, freedom = self._design.unexplained(values, self._kept)
        return values - residuals / freedom

    def strength(self, values: Floats) -> Floats:
        """The leave-one-out correlation of each row of `values`."""
        return correlations(values, self.leave_one_out(values))


class BayesianRidge:
    """Ridge regressions averaged over descriptions and noise levels, each by its posterior probability.

    The intercept and the scale of the ratings have flat priors and are integrated out.
    """

    def __init__(self, descriptions: Sequence[tuple[float, Floats]], rated: Ints) -> None:
        self._designs = [_Design(features, rated) for _, features in descriptions]
        ratios = (SIGNAL_SHARES / (1 - SIGNAL_SHARES))[:, None]
        self._kept = [1 - 1 / (1 + ratios * design.squares) for design in self._designs]
        # One row a model, that is, a description at a noise level: its prior and its penalty for flexibility.
        self._log_weights = np.concatenate(
            [
                np.log(prior / len(ratios)) + 0.5 * np.log1p(-kept).sum(axis=1)
                for (prior, _), kept in zip(descriptions, self._kept, strict=True)
            ]
        )[:, None]

    def _unexplained_shares(self, values: Floats) -> Floats:
        """Shape (models, rows of `values`)."""
        centred = (values - values.mean(axis=-1, keepdims=True)).T
        centred /= np.linalg.norm(centred, axis=0)
        explained = [
            kept @ (d.vectors.T @ centred) ** 2 for d, kept in zip(self._designs, self._kept, strict=True)
        ]
        return 1 - np.concatenate(explained)

    def _log_evidence(self, values: Floats) -> Floats:
        return self._log_weights - (values.shape[-1] - 1) / 2 * np.log(self._unexplained_shares(values))

    def predict(self, values: Floats) -> Floats:
        """The posterior mean of every walker of the set, up to a constant."""
        posterior = _softmax(self._log_evidence(values[None])).reshape(len(self._designs), -1)
        parts = [
            design.features @ design.slopes(values, weights @ kept)
            for design, kept, weights in zip(self._designs, self._kept, posterior, strict=True)
        ]
        return np.asarray(np.sum(parts, axis=0))

    def leave_one_out(self, values: Floats) -> Floats:
        """Each value predicted from the others, with the models weighed anew without it."""
        parts = [d.unexplained(values, kept) for d, kept in zip(self._designs, self._kept, strict=True)]
        residuals, freedom = (np.concatenate(part) for part in zip(*parts, strict=True))
        total = values.var() * len(values)
        left = np.maximum(self._unexplained_shares(values[None]) - residuals**2 / freedom / total, TINY)
        posterior = _softmax(self._log_weights - 0.5 * np.log(freedom) - (len(values) - 2) / 2 * np.log(left))
        return np.asarray(values - (posterior * residuals / freedom).sum(axis=0))

    def strength(self, values: Floats) -> Floats:
        """The log Bayes factor against pure noise of each row of `values`."""
        logs = self._log_evidence(values)
        peak = logs.max(axis=0)
        return np.asarray(peak + np.log(np.exp(logs - peak).sum(axis=0)))
