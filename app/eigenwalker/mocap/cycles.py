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
from eigenwalker.gait.vectors import UP, degrees_between, dot, interpolated, length, unit
from eigenwalker.mocap.gaps import whole_frames
from eigenwalker.mocap.periods import MIN_STEP_PER_LEG, find_cycles, why_no_cycle
from eigenwalker.mocap.upright import facing

N_SAMPLES = 48
SHARES = np.linspace(0, 1, N_SAMPLES + 1)
LEVEL = 1 - UP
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
# Over the ground, the body travels about twice as far in a cycle as an ankle swings.
TREADMILL_TRAVEL_PER_SWING = 0.8
TREADMILL_SNAP_DEGREES = 4
RUNNING_DIP_PER_LEG, RUNNING_FLIGHT_PER_LEG = 0.012, 0.15
# People break into a run at a Froude number of about 0.5, and cannot walk above 1.
RUNNING_FROUDE = 0.4
# In units of the square root of leg over gravity: 0.9 s for an adult, where a jog takes 0.7 to 0.8 s.
LONGEST_RUNNING_PERIOD = 3.05
PLANTED_SHARE_OF_SPEED = 0.6
GRAVITY_MM_S2 = 9810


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
    positions = (starts[:, None] + periods[:, None] * SHARES) * rate_hz
    samples = interpolated(frames, positions)
    good = np.isfinite(samples.sum(axis=(1, 2, 3)))
    if not good.any():
        raise why_no_cycle(recorded, rate_hz, leg)

    path, faces = frames[:, HIPS + SHOULDERS].mean(axis=1), facing(samples)
    trunk, gain = interpolated(path, positions[:, :: N_SAMPLES // 2]), _gain(path, positions)
    travel = trunk[:, 2] - trunk[:, 0]
    # The path is a parabola, so that neither a bend nor a change of speed is taken for sway.
    along = travel[:, None] * SHARES[:, None] + gain[:, None] * (SHARES * (SHARES - 1) / 2)[:, None]
    samples = (samples - along[:, :, None])[:, :-1]
    swing = length(np.ptp(samples[:, :, ANKLES], axis=1) * LEVEL).mean(axis=1)
    on_belt, stride = length(travel) < TREADMILL_TRAVEL_PER_SWING * swing, travel.copy()
    stride[on_belt] = _along_lab_axis(_stride(samples[on_belt]))
    samples -= samples[:, :, HIPS].mean(axis=(1, 2), keepdims=True)
    legs = samples[:, :, HIPS + ANKLES]
    legs = np.stack([dot(legs, unit(stride * LEVEL)[:, None, None]), legs[..., 2]], axis=-1)
    turn = _angle(faces[:, 0], faces[:, -1])
    crab = _angle(stride, faces.mean(axis=1))
    speeds = length(stride) / periods
    slope = np.abs(90 - degrees_between(stride, UP))
    # A cycle's halves also differ in a limp or a pause, and its two ends by noise, so the lesser counts.
    changes = np.stack([2 * (trunk[:, 2] - 2 * trunk[:, 1] + trunk[:, 0]), gain / 2])
    steady = np.abs(dot(changes, stride)).min(axis=0) < MAX_SPEED_CHANGE * dot(stride, stride)
    steps = good & _steps(legs[:, :, 2:, 0] - legs[:, :, :2, 0], leg)
    same_pace = _within(periods, PERIOD_TOLERANCE) & _within(speeds, SPEED_TOLERANCE) & steps
    # Cycles of one pace are one gait, so that a run is not fitted from its few gentlest strides.
    runs = (same_pace & _runs(legs, periods, speeds, leg)).sum(axis=1) > same_pace.sum(axis=1) / 2

    good = _passing(
        good,
        (length(stride) > MIN_STEP_PER_LEG * leg, "The person steps on the spot and does not walk."),
        (steps, "The legs do not take alternating steps, so this is not walking."),
        (slope < MAX_SLOPE_DEGREES, "The person climbs or descends, and only level walking can be fitted."),
        (~runs, "The recording shows running, and only walking can be fitted."),
    )
    forward, bends = np.abs(crab) < MAX_CRAB_DEGREES, good & (np.abs(turn) < MAX_BEND_DEGREES)
    good = _passing(
        good,
        (np.abs(turn) < MAX_TURN_DEGREES, "The person turns throughout: no whole gait cycle is straight."),
        (forward, "The person walks backwards or sideways, not forwards."),
        (steady, "The person is starting or stopping: no whole cycle is steady."),
    )

    def count(cycles: Bools) -> float:
        """Overlapping cycles count for the time that they cover."""
        return float(1 + np.minimum(np.diff(starts[cycles]) / periods[cycles][:-1], 1).sum())

    bends &= forward & steady
    used = _commonest_pace(periods, speeds, same_pace, bends)
    # What a bend does to the walk can be told only from bends to both sides.
    winding = count(used) > max(MIN_BENDS, 2 * count(good)) and abs(turn[used].mean()) < turn[used].std()
    good, used = (bends, used) if winding else (good, _commonest_pace(periods, speeds, same_pace, good))
    samples = _turned_forward(samples[used], stride[used], turn[used], crab[used])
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
    if on_belt[used].mean() > 0.5:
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
        n_seen=max(count(steps), count(used)),
        notes=notes,
    )


def _passing(good: Bools, *tests: tuple[Bools, str]) -> Bools:
    for passed, cause in tests:
        good = good & passed
        if not good.any():
            raise InvalidInputError(cause)
    return good


def _within(values: Floats, tolerance: float) -> Bools:
    """Which pairs of values are alike: shape (c, c)."""
    return (values[:, None] <= (1 + tolerance) * values) & (values <= (1 + tolerance) * values[:, None])


def _commonest_pace(periods: Floats, speeds: Floats, same_pace: Bools, good: Bools) -> Bools:
    """The good cycles around the middle of the largest group that shares a pace."""
    group = good & same_pace[((same_pace & good).sum(axis=1) * good).argmax()]
    off = sum(np.abs(np.log(values / np.median(values[group]))) for values in (periods, speeds))
    return np.asarray(good & same_pace[np.where(group, off, np.inf).argmin()])


def _angle(first: Floats, second: Floats) -> Floats:
    """Degrees to the left from one direction to another, seen from above."""
    return np.asarray(np.degrees(np.arctan2(np.cross(first, second)[..., 2], dot(first * LEVEL, second))))


def _gain(path: Floats, positions: Floats) -> Floats:
    """The level velocity at each cycle's end less that at its start, in millimetres a cycle: shape (c, 3)."""
    ends = positions[:, [0, -1]]
    period = np.diff(ends)
    early, late = np.minimum(period / 8, ends[:, :1]), np.minimum(period / 8, len(path) - 1 - ends[:, 1:])
    moved = interpolated(path, ends + late) - interpolated(path, ends - early)
    # Where the recording leaves little room around the cycle, the difference is mostly noise, and fades.
    scale = LEVEL * period / np.maximum(early + late, period / 8)
    return np.asarray(np.nan_to_num((moved[:, 1] - moved[:, 0]) * scale))


def _stride(samples: Floats) -> Floats:
    """How far the ground moves back in one cycle, from the ankles while they stand: shape (c, 3)."""
    ankles = samples[:, :, ANKLES]
    velocity = (np.roll(ankles, -1, axis=1) - np.roll(ankles, 1, axis=1)) * N_SAMPLES / 2
    velocity[..., 2] = 0

    def mean_where_least(scores: Floats) -> Floats:
        least = np.argsort(scores, axis=1)[:, : N_SAMPLES // 3, :, None]
        return np.asarray(np.take_along_axis(velocity, least, axis=1).mean(axis=(1, 2)))

    # The lowest positions tell which way is back. They include the landing, so the speed needs a second look.
    back = mean_where_least(ankles[..., 2])
    return -mean_where_least(-dot(velocity, back[:, None, None]))


def _along_lab_axis(strides: Floats) -> Floats:
    """A treadmill that is almost along an axis is taken to be on it, since the feet tell less exactly."""
    small = np.abs(unit(strides)) < np.sin(np.radians(TREADMILL_SNAP_DEGREES))
    return np.where(small, 0, strides)


def _turned_forward(samples: Floats, stride: Floats, turn: Floats, crab: Floats) -> Floats:
    """The cycles with +x along their travel, on a level floor and without their turn.

    A single stride tells the floor's slope and the angle between body and travel badly, so all share them.
    """
    level = stride * LEVEL
    rise = level @ np.linalg.lstsq(level, stride[:, 2], rcond=0.1)[0]
    forward = unit(level + rise[:, None] * UP)
    left = unit(np.cross(UP, forward))
    axes = np.stack([forward, left, np.cross(forward, left)], axis=-1)
    samples = (samples.reshape(len(samples), -1, 3) @ axes).reshape(samples.shape)
    heading = np.radians((crab - crab.mean())[:, None] + turn[:, None] * (SHARES[:-1] - 0.5))
    ground = (samples[..., 0] + 1j * samples[..., 1]) * np.exp(-1j * heading)[..., None]
    samples[..., 0], samples[..., 1] = ground.real, ground.imag
    return samples


def _camera_roll_degrees(samples: Floats) -> float:
    """The legs' lean to the left if the trunk shares it, since nobody can walk straight like that; or 0."""
    ankles, hips, shoulders = (samples[:, :, pair].mean(axis=(0, 1, 2)) for pair in (ANKLES, HIPS, SHOULDERS))
    legs, trunk = (float(np.degrees(np.arctan2(y, z))) for _, y, z in (hips - ankles, shoulders - hips))
    return legs if abs(legs) > MAX_ROLL_DEGREES and trunk / legs > 0.5 else 0


def _steps(ankles: Floats, leg: float) -> Bools:
    """Whether the ankles' leads over the hips, shape (c, n, 2), swing against each other, and only once."""
    swing = ankles[:, ::3] - ankles.mean(axis=1, keepdims=True)
    apart = swing[..., 0] - swing[..., 1]
    reach = np.ptp(apart, axis=1)
    # There and back is twice the reach, and a second stride would make it four times.
    once = np.abs(apart - np.roll(apart, 1, axis=1)).sum(axis=1) < 2.7 * reach
    return np.asarray(once & (reach > 2 * MIN_STEP_PER_LEG * leg) & (swing.prod(-1).sum(1) < 0))


def _runs(legs: Floats, periods: Floats, speeds_mm_s: Floats, leg: float) -> Bools:
    """A runner sinks into the standing leg, but so does a bouncy walker. It is a run only if it is also
    fast, or if its steps are quick and leave a moment with neither foot planted (a duty factor under 0.5).

    `legs` has the hips and ankles, forward and up: shape (c, n, 4, 2).
    """
    hips, ankles = legs[:, :, :2].mean(axis=2), legs[:, :, 2:]
    lift = ankles[..., 1] - ankles[..., 1].min(axis=1, keepdims=True)
    midstance = (np.abs(ankles[..., 0] - hips[..., :1]) + 2 * lift).argmin(axis=1)
    dip = hips[..., 1].mean(axis=1) - np.take_along_axis(hips[..., 1], midstance, axis=1).mean(axis=1)
    # Each ankle's speed over the ground, as a share of the body's.
    gain = np.roll(ankles[..., 0], -1, axis=1) - np.roll(ankles[..., 0], 1, axis=1)
    over_ground = 1 + gain * N_SAMPLES / 2 / (speeds_mm_s * periods)[:, None, None]
    unplanted = over_ground.min(axis=2).max(axis=1) > PLANTED_SHARE_OF_SPEED
    froude = speeds_mm_s**2 / (GRAVITY_MM_S2 * leg)
    flies = lift.min(axis=2).max(axis=1) > RUNNING_FLIGHT_PER_LEG * leg
    jogs = unplanted & (periods * np.sqrt(GRAVITY_MM_S2 / leg) < LONGEST_RUNNING_PERIOD)
    sinks = dip > RUNNING_DIP_PER_LEG * leg
    return np.asarray((sinks & (jogs | (froude > RUNNING_FROUDE))) | flies | (froude > 1))
