"""What changes along an axis: where on the body, in build or in movement, and by how much."""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import CONSTANT_BELOW, Space, per_space
from eigenwalker.gait.walker import terms
from eigenwalker.gait.wording import WORDINGS


@dataclass(frozen=True)
class Difference:
    """One measure on the walkers at α = -1 and +1."""

    measure: str
    title: str
    unit: str
    low: float
    high: float
    change: float
    """For one standard deviation along the axis: half of `high - low`."""
    effect: float
    """`change` in standard deviations of this measure among the set's walkers."""
    words: str
    """`change` as a phrase, such as "has shoulders 19 mm wider"."""


@dataclass(frozen=True, eq=False)
class Explanation:
    build_mm: Floats
    """How far one step moves each joint's mean position, shape (15,)."""
    movement_mm: Floats
    """The root mean square change of each joint's path around that position, shape (15,)."""
    differences: list[Difference]
    """The largest `effect` first."""

    @property
    def build_share(self) -> float:
        """Of the squared change of all joints. The rest is movement."""
        build, movement = self.build_mm @ self.build_mm, self.movement_mm @ self.movement_mm
        return float(build / (build + movement))


def explain(space: Space, step: Floats) -> Explanation:
    def power(coefficients: Floats) -> Floats:
        return np.asarray((terms(coefficients)[1:] ** 2).sum(axis=(0, 2)) / 2)

    # A walk 1% faster changes the dots' speed as much as one 1% larger, so it counts as much.
    tempo = (step[-1] / space.mean[-1]) ** 2 * power(space.mean)
    build = np.linalg.norm(terms(step)[0], axis=-1)
    return Explanation(build, np.sqrt(power(step) + tempo), _differences(space, step))


@per_space
def _deviations(space: Space) -> dict[str, float]:
    return {name: float(values.std()) for name, values in measure(space.coefficients).items()}


def _differences(space: Space, step: Floats) -> list[Difference]:
    differences = []
    for name, (low, high) in measure(np.stack([space.mean - step, space.mean + step])).items():
        wording, change = WORDINGS[name], float(high - low) / 2
        amount = round(abs(change), wording.decimals)
        if amount:
            words = (wording.more if change > 0 else wording.less)(amount)
            low, high = (round(float(end), wording.decimals) for end in (low, high))
            effect = change / max(_deviations(space)[name], CONSTANT_BELOW)
            differences.append(
                Difference(name, wording.title, wording.unit, low, high, change, effect, words)
            )
    return sorted(differences, key=lambda difference: -abs(difference.effect))
