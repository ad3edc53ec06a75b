"""Where an axis stops meaning what its labels say.

Equation 9 is linear in the sine and cosine terms, so a swing that shrinks along an axis passes through zero
and grows again in the opposite phase. The line goes on; what is shown of it ends before that.
"""

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.anatomy import MAX_ALPHA, MIN_REACH, body_rules, swing_rules
from eigenwalker.gait.fit import ANKLES, WRISTS
from eigenwalker.gait.measures import PHASES, SWINGS, X, measure, travel
from eigenwalker.gait.space import CONSTANT_BELOW, Space, per_space

Range = tuple[float, float]

END_ALPHA = 3
# Outwards from the origin: one row each way.
ALPHAS = np.outer([-1, 1], np.arange(10 * MAX_ALPHA + 1)) / 10
# Of the average walker's value. The promise is a tenth, however the cycle is sampled.
TURN_BACK = 0.09
# An axis mainly moves a named measure, or any other swing, that has this share of its largest effect.
MAIN_MEASURE, MAIN_SWING = 0.2, 0.9


def _quantities(walkers: Floats) -> Floats:
    """Each joint's swings, then the named measures, shape (len(walkers), 57)."""
    return np.column_stack([travel(walkers).reshape(len(walkers), -1), *measure(walkers).values()])


@per_space
def _deviations(space: Space) -> Floats:
    deviations = _quantities(space.coefficients).std(axis=0)
    return np.where(deviations < CONSTANT_BELOW, np.inf, deviations)


def _turns_back(space: Space, origin: Floats, step: Floats) -> Bools:
    """At each of `ALPHAS`: has a swing that the step mainly moves turned back? Nothing else can."""
    low, high = _quantities(np.stack([origin - step, origin + step]))
    effects = (high - low) / _deviations(space)
    of_swings = effects[: w.N_POSE].reshape(-1, 3)
    is_main = np.abs(of_swings) >= MAIN_SWING * np.abs(effects).max()
    for swing in SWINGS.values():
        is_main[swing] = abs(of_swings[swing]) >= MAIN_MEASURE * np.abs(effects).max()
    joints, directions = np.nonzero(is_main)
    sides = np.stack([joints, np.take(w.OTHER_SIDE, joints)])
    start, change = w.poses(np.stack([origin, step]), w.cycle(PHASES))[:, :, None, None, sides, directions]
    swings = np.ptp(start + ALPHAS[..., None, None] * change, axis=0).mean(axis=-2)
    onwards = swings * np.sign(ALPHAS[:, -1:, None] * of_swings[is_main])
    turned = np.maximum.accumulate(onwards, axis=1) - onwards > TURN_BACK * swings[0, 0]
    return np.asarray(turned.any(axis=-1))


def _breaks_a_rule(space: Space, origin: Floats, step: Floats) -> Bools:
    """At each of `ALPHAS`: is a rule of `anatomy` broken, or an arm in step with the leg of its side?"""
    start, change = w.terms(np.stack([origin, step]))[:, 1:, :, X]
    forwards = start + ALPHAS[..., None, None] * change
    against_leg = -(forwards[..., WRISTS] * forwards[..., ANKLES]).sum(axis=-2)
    broken = ((against_leg < 0) & (against_leg[0, 0] > 0)).any(axis=-1)
    for rules in (swing_rules(space), body_rules(space)):
        margins = 1 + (origin - space.mean) @ rules
        # A recorded walker may start beyond a rule, and a fitted step may use up its margin exactly.
        rates = (step @ rules)[margins > 0] / margins[margins > 0]
        broken |= np.minimum(ALPHAS * rates.max(initial=0), ALPHAS * rates.min(initial=0)) < -1 - 1e-6
    return np.asarray(broken)


def alpha_range(space: Space, step: Floats, origin: Floats | None = None) -> Range:
    """How far `step` leads each way from the average walker, or from `origin`, in tenths and at most 6.

    Up to there the body stays one, no swing reverses, no arm changes step, and nothing that the step mainly
    moves turns back.
    """
    origin = space.mean if origin is None else origin
    sound = ~(_turns_back(space, origin, step) | _breaks_a_rule(space, origin, step))
    low, high = ALPHAS[[0, 1], np.logical_and.accumulate(sound, axis=1).sum(axis=1) - 1]
    return float(low), float(high)


def within_reach(space: Space, step: Floats) -> tuple[float, Range]:
    """The share of `step`, nearly always 1, that has a range of at least ±2, and that range."""
    share = 1.0
    while True:
        low, high = alpha_range(space, share * step)
        if min(-low, high) >= MIN_REACH:
            return share, (low, high)
        share *= max(min(-low, high), ALPHAS[1, 1]) / MIN_REACH


def ends(reach: Range) -> Range:
    """Where a pair of walkers or a sweep shows an axis: at ±3, or at the end of a shorter range."""
    return max(reach[0], -END_ALPHA), min(reach[1], END_ALPHA)
