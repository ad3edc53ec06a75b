"""Two groups of a trait's raters side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigenwalker.stats.groups import Shuffled, shuffle_raters, welch_margin
from eigenwalker.traits.report import TraitReport, agreement, walker_rows


@dataclass(frozen=True)
class GroupComparison:
    a: TraitReport
    b: TraitReport

    @cached_property
    def n_in_both(self) -> int:
        """Raters who are in both groups, as when two views are compared."""
        return len(np.intersect1d(self.a.session_ids, self.b.session_ids, assume_unique=True))

    @property
    def means_r(self) -> float | None:
        """Between the groups' adjusted means, over the walkers that both rated."""
        return agreement(self.a.means.adjusted, self.b.means.adjusted)

    @property
    def axes_r(self) -> float | None:
        """Between the walkers' places on the two axes."""
        return agreement(self.a.axis.scores, self.b.axis.scores) if self.a.axis and self.b.axis else None

    @cached_property
    def _shuffled(self) -> Shuffled:
        a, b = self.a, self.b
        two_views = len({a.filters.view, b.filters.view} - {None}) == 2
        if self.n_in_both and not two_views:  # The same ratings would stand on both sides.
            return Shuffled()
        return shuffle_raters(a.ratings, b.ratings, a.session_ids, b.session_ids)

    @property
    def p_value(self) -> float | None:
        """For "the groups judge these walkers alike". None if they share ratings or have too few."""
        return self._shuffled.p_value

    @property
    def random_halves_r(self) -> float | None:
        """What `means_r` reaches when the same raters are dealt at random into groups of these sizes."""
        return self._shuffled.correlation

    def walkers(self) -> list[dict[str, Any]]:
        """One row a walker that both rated: the plain means, and a - b with Welch's 95% interval.

        That interval needs separate raters, so there is none if the groups overlap.
        """
        a, b = self.a.means, self.b.means
        difference = a.mean - b.mean
        margin = np.full(len(difference), np.nan) if self.n_in_both else welch_margin(a, b)
        columns = {"mean_a": a.mean, "n_raters_a": a.n_raters, "mean_b": b.mean, "n_raters_b": b.n_raters}
        bounds = {"difference": difference, "low": difference - margin, "high": difference + margin}
        return walker_rows(self.a.walker_set, difference, columns | bounds)

    def to_json(self) -> dict[str, Any]:
        figures = ("n_in_both", "means_r", "random_halves_r", "axes_r", "p_value")
        groups = {"a": self.a.to_json(), "b": self.b.to_json()}
        return groups | {name: getattr(self, name) for name in figures} | {"walkers": self.walkers()}
