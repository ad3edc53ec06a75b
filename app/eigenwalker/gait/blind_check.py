"""The blind check: can a rater tell the two ends of their own unseen axis apart, the way it predicts?

The side of the high end is a fair coin that nothing else depends on. So for someone who cannot tell, the
wealth below is a martingale from 1, and by Ville's inequality it ever reaches 40 for at most 2.5% of them.
That covers one check: a session's check is final, and is never begun afresh.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.axis import Axis, GivenAxis
from eigenwalker.gait.clip import Clip, frames_needed
from eigenwalker.gait.conditions import AS_INTACT, Condition, apply_condition
from eigenwalker.gait.reach import alpha_range, ends

State = Literal["open", "passed", "failed"]
Side = Literal["left", "right"]

HIT, MISS = 1.8, 0.2
PASS_AT = 40
MAX_PAIRS = 14
CARRIER_SHARE = 0.5


def check_state(hits: Sequence[bool]) -> State:
    """From whether each choice so far was the predicted side. Choices after the end change nothing."""
    for answered in range(len(hits) + 1):
        wealth = math.prod(HIT if hit else MISS for hit in hits[:answered])
        if wealth >= PASS_AT:
            return "passed"
        if wealth * HIT ** (MAX_PAIRS - answered) < PASS_AT:
            return "failed"
    return "open"


class Pair(NamedTuple):
    """A rated walker, brought to the middle of the axis and halfway to the average, and moved both ways."""

    carrier: int
    """The walker's position in the set."""
    place: float
    """Its own α."""
    alpha: float
    """How far the two are moved: equally far, so that neither is the odd one."""
    high_side: Side

    def walkers(self, axis: Axis | GivenAxis) -> Floats:
        """Left and right, shape (2, 226)."""
        origin = axis.mean + CARRIER_SHARE * (axis.space.coefficients[self.carrier] - axis.at(self.place))
        to_right = self.alpha if self.high_side == "right" else -self.alpha
        return np.stack([origin - to_right * axis.step, origin + to_right * axis.step])

    def clips(self, axis: Axis | GivenAxis, condition: Condition = "full", seed: int = 0) -> list[Clip]:
        """Left and right as the ratings were shown, and with equally many frames."""
        shown = apply_condition(self.walkers(axis), condition if condition in AS_INTACT else "full", seed)
        return [Clip.of(walker, frames_needed(shown)) for walker in shown]


def make_pair(axis: Axis, seed: int, number: int) -> Pair:
    """The same arguments give the same pair. Its `high_side` does not depend on the axis."""
    carrier = int(np.random.default_rng(seed).permutation(axis.rated)[number % len(axis.rated)])
    on_right = np.random.default_rng([seed, 1, number]).random() < 0.5
    pair = Pair(carrier, float(axis.scores[carrier] / axis.step_length), 0, "right" if on_right else "left")
    reach = alpha_range(axis.space, axis.step, origin=pair.walkers(axis)[0])
    return pair._replace(alpha=float(np.abs([*ends(axis.alpha_range), *reach]).min()))
