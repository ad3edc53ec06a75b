"""An axis regressed on something known about the walkers, such as sex, age or speed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenwalker.arrays import Bools
from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Axis, Method, fit_axis
from eigenwalker.gait.space import Space


@dataclass(frozen=True, eq=False)
class AttributeAxis:
    axis: Axis
    """`axis.rated` are the walkers whose value is known, and `axis.loo_r` is the accuracy for a number."""
    levels: tuple[str | float, str | float] | None
    """A two-valued attribute's values at the low and the high end, in sorted order."""

    @property
    def sample_size(self) -> int:
        return len(self.axis.rated)

    @property
    def level_labels(self) -> list[str]:
        """`levels` as text, and empty for a graded attribute."""
        return [level if isinstance(level, str) else f"{level:g}" for level in self.levels or ()]

    @property
    def misclassified(self) -> Bools | None:
        """For each of `axis.rated`: does a classifier built on the others get it wrong? Needs two levels."""
        return None if self.levels is None else self.axis.loo_predictions * self.axis.ratings <= 0

    @property
    def accuracy(self) -> float | None:
        """The share classified correctly when left out. Needs two levels."""
        wrong = self.misclassified
        return None if wrong is None else 1 - float(wrong.mean())

    @property
    def trend(self) -> tuple[float, float] | None:
        """Of a graded attribute: its value at α = 0, and its change in a step."""
        if self.levels:
            return None
        slope, middle = np.polyfit(self.axis.scores[self.axis.rated], self.axis.ratings, 1)
        return float(middle), float(slope) * self.axis.step_length

    def _repr_html_(self) -> str:
        return self.axis._repr_html_()

    def summary(self) -> dict[str, Any]:
        """`accuracy`, `errors` and `chance`, the larger group's share, are None for a graded attribute."""
        axis, wrong = self.axis, self.misclassified
        high_share = float((axis.ratings > 0).mean())
        return {
            "method": axis.method,
            "n_walkers": self.sample_size,
            "accuracy": self.accuracy,
            "errors": None if wrong is None else int(wrong.sum()),
            "chance": None if wrong is None else max(high_share, 1 - high_share),
            "loo_r": axis.loo_r,
            "p_value": axis.p_value,
            "has_evidence": axis.has_evidence,
        }


def attribute_axis(
    space: Space,
    values: Sequence[str | float | None],
    method: Method = DEFAULT_METHOD,
    components: int = PAPER_COMPONENTS,
) -> AttributeAxis:
    """Regress on one value a walker: numbers, or two levels coded ±1. None, "" and NaN are unknown."""
    known = {
        index: value
        for index, value in enumerate(values)
        if value is not None and (value != "" if isinstance(value, str) else math.isfinite(value))
    }
    distinct = sorted(set(known.values()), key=lambda value: (isinstance(value, str), value))
    if len(distinct) == 2:
        coded = np.where([value == distinct[1] for value in known.values()], 1.0, -1.0)
        return AttributeAxis(
            fit_axis(space, list(known), coded, method, components), (distinct[0], distinct[1])
        )
    if len(distinct) < 2 or isinstance(distinct[-1], str):
        raise ConflictError(
            f"An axis needs numbers that vary or exactly two values, and this attribute has {len(distinct)}."
        )
    numbers = [float(value) for value in known.values()]
    return AttributeAxis(fit_axis(space, list(known), numbers, method, components), None)
