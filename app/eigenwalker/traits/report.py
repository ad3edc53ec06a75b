"""A trait's figures. The dashboard, the atlas, the gallery and the exports all show these."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import DEFAULT_METHOD, MIN_FITTED_WALKERS, Axis, Method, fit_axis
from eigenwalker.gait.conditions import Condition, rated_space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.scale import turned
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import Reliability, WalkerMeans, reliability, walker_means
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.filters import Filters

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class TraitReport:
    """Each figure is computed when first read. Where one is None, its `no_` sentence says what is missing.

    `ratings` run in the trait's direction, and its rater i is the session `session_ids[i]`, ascending.
    """

    trait: Trait
    walker_set: WalkerSet
    ratings: Ratings
    session_ids: Ints
    filters: Filters
    method: Method = DEFAULT_METHOD

    @cached_property
    def means(self) -> WalkerMeans:
        return walker_means(self.ratings)

    @cached_property
    def _reliability(self) -> Reliability | str:
        return _or_why_not(reliability, self.ratings)

    @cached_property
    def _axis(self) -> Axis | str:
        adjusted = self.ratings.fit.walker_effects
        return _or_why_not(axis_through, adjusted, self.walker_set, self.trait.condition, self.method)

    @property
    def reliability(self) -> Reliability | None:
        return None if isinstance(self._reliability, str) else self._reliability

    @property
    def no_reliability(self) -> str | None:
        return self._reliability if isinstance(self._reliability, str) else None

    @property
    def axis(self) -> Axis | None:
        """Through the walkers' adjusted means."""
        return None if isinstance(self._axis, str) else self._axis

    @property
    def no_axis(self) -> str | None:
        return self._axis if isinstance(self._axis, str) else None

    @property
    def has_evidence(self) -> bool:
        """Whether the axis may be shown as a finding: it beats chance, and its raters agree at all."""
        if self.axis is None or not self.axis.has_evidence:
            return False
        return self.reliability is None or self.reliability.more_raters is not None

    def without(self, session_id: int, *, reverse: bool = False) -> Self:
        """Of the other raters, as nobody should be found to agree with themselves; turned if `reverse`."""
        ratings, others = self.ratings, self.session_ids != session_id
        kept = others[ratings.raters]
        values = turned(ratings.values, self.trait.steps, reverse)
        rest = Ratings.from_long(ratings.walkers[kept], ratings.raters[kept], values[kept], ratings.n_walkers)
        return replace(self, ratings=rest, session_ids=self.session_ids[others])

    def walkers(self) -> list[dict[str, Any]]:
        """One row a rated walker, the highest adjusted mean first. An undefined number is None."""
        scores = np.full(len(self.walker_set), np.nan) if self.axis is None else self.axis.scores
        return walker_rows(self.walker_set, self.means.adjusted, {**vars(self.means), "axis_score": scores})

    def to_json(self) -> dict[str, Any]:
        return {
            **self.trait.to_json(),
            "filters": self.filters.in_use(),
            "reliability": self.reliability and asdict(self.reliability),
            "no_reliability": self.no_reliability,
            "method": self.method,
            "loo_r": self.axis and self.axis.loo_r,
            "p_value": self.axis and self.axis.p_value,
            "has_evidence": self.has_evidence,
            "no_axis": self.no_axis,
            "walkers": self.walkers(),
        }


def _or_why_not(compute: Callable[..., T], *given: object) -> T | str:
    try:
        return compute(*given)
    except ConflictError as missing:
        return str(missing)


def axis_through(means: Floats, walker_set: WalkerSet, condition: Condition, method: Method) -> Axis:
    """`means` has one entry a walker, NaN for those not rated. ConflictError says why there is no axis."""
    rated = np.flatnonzero(np.isfinite(means))
    return fit_axis(rated_space(walker_set, condition), rated, means[rated], method)


def agreement(first: Floats, second: Floats) -> float | None:
    """The correlation over the walkers that have both values, if there are enough and both vary."""
    both = np.isfinite(first + second)
    if both.sum() < MIN_FITTED_WALKERS or min(np.ptp(first[both]), np.ptp(second[both])) < 1e-6:
        return None
    return float(pearson(first[both], second[both]))


def walker_rows(walker_set: WalkerSet, ranked_by: Floats, columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    order = np.argsort(-ranked_by, kind="stable")[: np.count_nonzero(np.isfinite(ranked_by))]
    cells = [np.where(np.isfinite(column), column.astype(object), None)[order] for column in columns.values()]
    return [
        {"walker": walker_set.ids[walker], **dict(zip(columns, row, strict=True))}
        for walker, *row in zip(order.tolist(), *cells, strict=True)
    ]
