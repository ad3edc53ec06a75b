"""Where an axis stops meaning what its labels say.

Equation 9 is linear in the sine and cosine terms, so a swing that shrinks along an axis passes through zero
and grows again in the opposite phase. The line goes on; what is shown of it ends before that.
"""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.anatomy import ANKLES, MAX_ALPHA, MIN_REACH, WRISTS, body_rules, swing_rules
from eigenwalker.gait.measures import X, measure, travel
from eigenwalker.gait.space import CONSTANT_BELOW, Space, per_space

Range = tuple[float, float]

END_ALPHA = 3
ALPHAS = np.arange(10 * MAX_ALPHA + 1) / 10
# Of the average walker's value. The promise is a tenth, however the cycle is sampled.
TURN_BACK = 0.09
# An axis mainly moves a named measure, or any other swing, that has this share of its largest effect.
MAIN_MEASURE, MAIN_SWING = 0.2, 0.9


def _quantities(walkers: Floats) -> tuple[Floats, Floats]:
    """The named measures and each joint's swings, shape (..., any), and when each counts as mainly moved."""
    named, swings = list(measure(walkers).values()), travel(walkers).reshape(len(walkers), -1)
    return np.column_stack([*named, swings]), np.repeat([MAIN_MEASURE, MAIN_SWING], [len(named), w.N_POSE])


@per_space
def _deviations(space: Space) -> Floats:
    deviations = _quantities(space.coefficients)[0].std(axis=0)
    return np.where(deviations < CONSTANT_BELOW, np.inf, deviations)


def alpha_range(space: Space, step: Floats, origin: Floats | None = None) -> Range:
    """How far `step` leads each way from the average walker, or from `origin`, in tenths and at most 6.

    Up to there the body stays one, no swing reverses, no arm changes step, and nothing that the step mainly
    moves turns back.
    """
    origin = space.mean if origin is None else origin
    alphas = np.stack([-ALPHAS, ALPHAS])[..., None]
    walkers = origin + alphas * step
    values, main_from = _quantities(walkers.reshape(-1, w.N_COEFFICIENTS))
    values = values.reshape(2, len(ALPHAS), -1)
    at_one = values[:, ALPHAS.searchsorted(1)]
    effects = (at_one[1] - at_one[0]) / _deviations(space)
    onwards = values * np.outer([-1, 1], np.sign(effects))[:, None]
    turned = np.maximum.accumulate(onwards, axis=1) - onwards > TURN_BACK * np.abs(values[0, 0])
    turned &= np.abs(effects) >= main_from * np.abs(effects).max()

    forwards = w.terms(walkers)[..., 1:, :, X]
    against_leg = -(forwards[..., WRISTS] * forwards[..., ANKLES]).sum(axis=-2)
    margins = [against_leg]
    for rules in (swing_rules(space), body_rules(space)):
        margins.append(1 + (origin - space.mean) @ rules + alphas * (step @ rules))
    margin = np.concatenate(margins, axis=-1)
    # A fitted step may use up a margin exactly, and a recorded walker may start beyond one.
    flipped = (margin < -1e-6) & (margin[0, 0] > 0)
    kept = np.logical_and.accumulate(~turned.any(axis=-1) & ~flipped.any(axis=-1), axis=1).sum(axis=1)
    return -float(ALPHAS[kept[0] - 1]), float(ALPHAS[kept[1] - 1])


def within_reach(space: Space, step: Floats) -> tuple[float, Range]:
    """The share of `step`, nearly always 1, that has a range of at least ±2, and that range."""
    share = 1.0
    while True:
        low, high = alpha_range(space, share * step)
        if min(-low, high) >= MIN_REACH:
            return share, (low, high)
        share *= max(min(-low, high), ALPHAS[1]) / MIN_REACH


def ends(reach: Range) -> Range:
    """Where a pair of walkers or a sweep shows an axis: at ±3, or at the end of a shorter range."""
    return max(reach[0], -END_ALPHA), min(reach[1], END_ALPHA)
