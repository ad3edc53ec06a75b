"""The atlas's entry for one trait, and two groups of its raters side by side."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import MIN_FITTED_WALKERS, Axis
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import divide
from eigenwalker.stats.reliability import Reliability, WalkerMeans, reliability, t_975, walker_means
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.means import TraitRatings, crowd_axis


@dataclass(frozen=True)
class TraitReport:
    """Where `reliability` or `axis` is None, the sentence beside it says what is missing."""

    trait: Trait
    walker_set: WalkerSet
    filters: Filters
    means: WalkerMeans
    reliability: Reliability | None
    no_reliability: str | None
    axis: Axis | None
    no_axis: str | None

    @classmethod
    def of(cls, read: TraitRatings, filters: Filters) -> Self:
        agreement = axis = no_reliability = no_axis = None
        try:
            agreement = reliability(read.ratings)
        except ConflictError as missing:
            no_reliability = str(missing)
        try:
            axis = crowd_axis(read)
        except ConflictError as missing:
            no_axis = str(missing)
        means = walker_means(read.ratings)
        return cls(read.trait, read.walker_set, filters, means, agreement, no_reliability, axis, no_axis)

    def walkers(self) -> list[dict[str, Any]]:
        """One row a rated walker, the highest adjusted mean first. An undefined number is None."""
        scores = np.full(len(self.walker_set), np.nan) if self.axis is None else self.axis.scores
        return _rows(self.walker_set, self.means.adjusted, {**vars(self.means), "axis_score": scores})

    def to_json(self) -> dict[str, Any]:
        return {
            **self.trait.to_json(),
            "filters": self.filters.in_use(),
            "reliability": self.reliability and asdict(self.reliability),
            "no_reliability": self.no_reliability,
            "loo_r": self.axis and self.axis.loo_r,
            "no_axis": self.no_axis,
            "walkers": self.walkers(),
        }


@dataclass(frozen=True)
class GroupComparison:
    """`n_in_both` counts raters who are in both groups, as when two views are compared."""

    a: TraitReport
    b: TraitReport
    n_in_both: int

    @property
    def means_r(self) -> float | None:
        """Between the groups' adjusted means, over the walkers that both rated."""
        return agreement(self.a.means.adjusted, self.b.means.adjusted)

    @property
    def axes_r(self) -> float | None:
        """Between the walkers' places on the two axes."""
        return agreement(self.a.axis.scores, self.b.axis.scores) if self.a.axis and self.b.axis else None

    def walkers(self) -> list[dict[str, Any]]:
        """One row a walker that both rated: the plain means, and a - b with Welch's 95% interval.

        That interval needs separate raters, so there is none if the groups overlap.
        """
        a, b = self.a.means, self.b.means
        difference = a.mean - b.mean
        margin = np.full(len(difference), np.nan) if self.n_in_both else _welch_margin(a, b)
        columns = {"mean_a": a.mean, "n_raters_a": a.n_raters, "mean_b": b.mean, "n_raters_b": b.n_raters}
        bounds = {"difference": difference, "low": difference - margin, "high": difference + margin}
        return _rows(self.a.walker_set, difference, columns | bounds)

    def to_json(self) -> dict[str, Any]:
        return {
            "a": self.a.to_json(),
            "b": self.b.to_json(),
            "n_in_both": self.n_in_both,
            "means_r": self.means_r,
            "axes_r": self.axes_r,
            "walkers": self.walkers(),
        }


def agreement(first: Floats, second: Floats) -> float | None:
    """The correlation over the walkers that have both values, if there are enough and both vary."""
    both = np.isfinite(first + second)
    if both.sum() < MIN_FITTED_WALKERS or min(np.ptp(first[both]), np.ptp(second[both])) < 1e-6:
        return None
    return float(pearson(first[both], second[both]))


def _welch_margin(a: WalkerMeans, b: WalkerMeans) -> Floats:
    error_a, error_b = divide(a.sd**2, a.n_raters), divide(b.sd**2, b.n_raters)
    spread = divide(error_a**2, a.n_raters - 1) + divide(error_b**2, b.n_raters - 1)
    # Rounded down, which widens the interval slightly.
    freedom = np.nan_to_num(divide((error_a + error_b) ** 2, spread) + 1e-9).astype(np.intp)
    return np.asarray(t_975(freedom) * np.sqrt(error_a + error_b))


def _rows(walker_set: WalkerSet, ranked_by: Floats, columns: dict[str, Any]) -> list[dict[str, Any]]:
    order = np.argsort(-ranked_by, kind="stable")[: np.count_nonzero(np.isfinite(ranked_by))]
    cells = [np.where(np.isfinite(column), column.astype(object), None)[order] for column in columns.values()]
    return [
        {"walker": walker_set.ids[walker], **dict(zip(columns, row, strict=True))}
        for walker, *row in zip(order.tolist(), *cells, strict=True)
    ]
