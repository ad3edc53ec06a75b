"""Picks the cycles of steady, straight, forward walking from a recording.

Each cycle is tested, and if none is left, the test that removed the last one names the cause.
"""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.fit import (
    ANKLES,
    HIPS,
    SHOULDERS,
    cycle_terms,
    explained_variance,
    leg_length,
    mean_square,
)
from eigenwalker.gait.vectors import UP, degrees_between, interpolated, length
from eigenwalker.mocap.gaps import whole_frames
from eigenwalker.mocap.periods import MIN_STEP_PER_LEG, find_cycles, why_no_cycle
from eigenwalker.mocap.strides import Strides, measure

# A trial that was cut from one foot strike to the next may end this much before its cycle shows as closed.
OVERHANG_S = 0.08
CURVED_DEGREES, MAX_TURN_DEGREES = 10, 20
# A small room leaves few straight cycles. Gentle bends count too, if enough show what a bend does.
MAX_BEND_DEGREES, MIN_BENDS = 65, 8
MAX_SPEED_CHANGE = 0.25
MAX_CRAB_DEGREES = 30
MAX_SLOPE_DEGREES = 22
MAX_ROLL_DEGREES = 4
# Two cycles have one pace if their periods and speeds are within these shares of each other.
PERIOD_TOLERANCE, SPEED_TOLERANCE = 0.12, 0.2
# A cycle is odd if it is this many times as far from the median as most, and beyond this share of a leg.
ODD_RATIO, ODD_PER_LEG = 2.5, 0.04


@dataclass(frozen=True, eq=False)
class Cycles:
    """The gait cycles to average. They overlap, and together they last `n_used` periods.

    `terms` has shape (c, 5, 15, 3), and `typical` is one cycle as recorded, shape (n, 15, 3); +x is forward
    and the travel is removed. `n_seen` also counts the cycles that turn, start, stop or are odd.
    """

    terms: Floats
    periods_s: Floats
    typical: Floats
    explained_variance: float
    speed_m_s: float
    n_used: float
    n_seen: float
    notes: list[str]


def steady_cycles(frames: Floats, rate_hz: float) -> Cycles:
    """`frames` has shape (frames, 15, 3), in millimetres with +z up, and NaN where a joint is unknown."""
    leg = float(np.median(leg_length(frames[whole_frames(frames)])))
    notes = []
    recorded = frames
    starts, periods = find_cycles(frames, rate_hz, leg)
    if not len(starts):
        overhang = ((0, round(OVERHANG_S * rate_hz)), (0, 0), (0, 0))
        frames = np.pad(frames, overhang, "reflect", reflect_type="odd")
        starts, periods = find_cycles(frames, rate_hz, leg)
        notes.append(f"The recording holds barely one cycle, so it was continued by up to {OVERHANG_S} s.")
    strides = measure(frames, rate_hz, starts, periods, leg)
    ends = (starts + periods) * rate_hz
    whole = np.isfinite(interpolated(frames.sum(axis=(1, 2)), np.c_[strides.positions, ends]).sum(axis=1))
    if not whole.any():
        raise why_no_cycle(recorded, rate_hz, leg)
    speeds, turn, seen = strides.speed_mm_s, strides.turn, whole & strides.steps
    same_pace = _within(periods, PERIOD_TOLERANCE) & _within(speeds, SPEED_TOLERANCE) & seen
    good, bends = _walking(strides, whole, same_pace, leg)

    def count(cycles: Bools) -> float:
        """Overlapping cycles count for the time that they cover."""
        return float(1 + np.minimum(np.diff(starts[cycles]) / periods[cycles][:-1], 1).sum())

    used = _commonest_pace(periods, speeds, same_pace, bends)
    # What a bend does to the walk can be told only from bends to both sides.
    winding = count(used) > max(MIN_BENDS, 2 * count(good)) and abs(turn[used].mean()) < turn[used].std()
    good, used = (bends, used) if winding else (good, _commonest_pace(periods, speeds, same_pace, good))
    samples = strides.straightened(frames, used)
    if not winding and (roll := _camera_roll_degrees(samples)):
        from scipy.spatial.transform import Rotation

        samples = samples @ Rotation.from_euler("x", roll, degrees=True).as_matrix().T
        notes.append(
            f"The whole body leans {abs(roll):.0f}° to one side, as if filmed askew; it was set upright."
        )
    terms = own_terms = cycle_terms(samples)
    if winding:
        effect = np.linalg.lstsq(np.vander(turn[used], 2), terms.reshape(len(terms), -1))[0][0]
        terms = terms - np.outer(turn[used], effect).reshape(terms.shape)
        notes.append("The path winds, so gentle bends were used too, with the lean into them removed.")
    elif (curve := np.abs(turn[used]).mean()) > CURVED_DEGREES:
        notes.append(f"The path is not quite straight: the cycles used turn by {curve:.0f}° on average.")
    middle = np.median(terms, axis=0)
    oddness = np.sqrt(mean_square(terms - middle))
    usual = oddness <= max(ODD_RATIO * np.median(oddness), ODD_PER_LEG * leg)
    used[used] = usual
    if strides.on_belt[used].mean() > 0.5:
        notes.append("The person walks in place, as on a treadmill; heading and speed come from the feet.")
    if count(used) < 0.7 * count(good):
        notes.append(
            f"Pace or posture changes during the walk, so of {count(good):.1f} steady cycles only the "
            f"{count(used):.1f} of the commonest kind were used."
        )
    return Cycles(
        terms=terms[usual],
        periods_s=periods[used],
        typical=samples[mean_square(own_terms - middle).argmin()],
        explained_variance=explained_variance(samples[usual], own_terms[usual]),
        speed_m_s=float(speeds[used].mean() / 1000),
        n_used=count(used),
        n_seen=max(count(seen), count(used)),
        notes=notes,
    )


def _walking(strides: Strides, good: Bools, same_pace: Bools, leg: float) -> tuple[Bools, Bools]:
    """The cycles of steady, forward walking that are straight, and those that at most bend gently."""
    slope, turn = np.abs(90 - degrees_between(strides.travel, UP)), np.abs(strides.turn)
    # Cycles of one pace are one gait, so that a run is not fitted from its few gentlest strides.
    runs = (same_pace & strides.runs).sum(axis=1) > same_pace.sum(axis=1) / 2
    straight, steady = turn < MAX_TURN_DEGREES, strides.speed_change < MAX_SPEED_CHANGE
    bends = good.copy()
    for passed, cause in (
        (length(strides.travel) > MIN_STEP_PER_LEG * leg, "The person steps on the spot and does not walk."),
        (strides.steps, "The legs do not take alternating steps, so this is not walking."),
        (slope < MAX_SLOPE_DEGREES, "The person climbs or descends, and only level walking can be fitted."),
        (~runs, "The recording shows running, and only walking can be fitted."),
        (straight, "The person turns throughout: no whole gait cycle is straight."),
        (np.abs(strides.crab) < MAX_CRAB_DEGREES, "The person walks backwards or sideways, not forwards."),
        (steady, "The person is starting or stopping: no whole cycle is steady."),
    ):
        good = good & passed
        bends &= turn < MAX_BEND_DEGREES if passed is straight else passed
        if not good.any():
            raise InvalidInputError(cause)
    return good, bends


def _within(values: Floats, tolerance: float) -> Bools:
    """Which pairs of values are alike: shape (c, c)."""
    return (values[:, None] <= (1 + tolerance) * values) & (values <= (1 + tolerance) * values[:, None])


def _commonest_pace(periods: Floats, speeds: Floats, same_pace: Bools, good: Bools) -> Bools:
    """The good cycles around the middle of the largest group that shares a pace."""
    group = good & same_pace[((same_pace & good).sum(axis=1) * good).argmax()]
    off = sum(np.abs(np.log(values / np.median(values[group]))) for values in (periods, speeds))
    return np.asarray(good & same_pace[np.where(group, off, np.inf).argmin()])


def _camera_roll_degrees(samples: Floats) -> float:
    """The legs' lean to the left if the trunk shares it, since nobody can walk straight like that; or 0."""
    pose = samples.mean(axis=(0, 1))
    ankles, hips, shoulders = (pose[pair].mean(axis=0) for pair in (ANKLES, HIPS, SHOULDERS))
    legs, trunk = (float(np.degrees(np.arctan2(y, z))) for _, y, z in (hips - ankles, shoulders - hips))
    return legs if abs(legs) > MAX_ROLL_DEGREES and trunk / legs > 0.5 else 0
