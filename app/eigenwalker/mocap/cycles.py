"""Finds the cycles of steady, straight, forward walking in a recording.

A gait cycle starts wherever the legs' posture and velocity come back a little later. Each such cycle is
then tested, and if none is left, the test that removed the last one names the cause.
"""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Bools, Floats, Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.fit import ANKLES, HIPS, KNEES, SHOULDERS, harmonics, leg_length, sample_phases
from eigenwalker.gait.vectors import UP, degrees_between, dot, interpolated, length, unit
from eigenwalker.mocap.gaps import LONGEST_GAP_S, gap_refusal, longest_whole_s, whole_frames
from eigenwalker.mocap.upright import facing

SEARCH_RATE_HZ = 50
SHORTEST_PERIOD_S, LONGEST_PERIOD_S = 0.4, 3.2
VELOCITY_WEIGHT_S = 0.1
N_SAMPLES = 48
MAX_CYCLES = 400
MIN_STEP_PER_LEG = 0.08
# Cycles within the first of each pair are preferred, and those beyond the second are never used. The mismatch
# is the distance between a cycle's two ends, as a share of the usual distance between its postures.
GOOD_MISMATCH, MAX_MISMATCH = 0.2, 0.35
GOOD_TURN_DEGREES, MAX_TURN_DEGREES = 8, 20
GOOD_SPEED_CHANGE, MAX_SPEED_CHANGE = 0.2, 0.35
MAX_CRAB_DEGREES = 30
MAX_SLOPE_DEGREES = 22
MAX_ROLL_DEGREES = 4
PERIOD_TOLERANCE = 0.05
# How far a cycle's walker may be from the most typical one, as a share of the variance of its movement.
SHAPE_TOLERANCE = 0.02
TREADMILL_TRAVEL_PER_STRIDE = 0.4
TREADMILL_SNAP_DEGREES = 4
RUNNING_DIP_PER_LEG, RUNNING_FLIGHT_PER_LEG = 0.012, 0.15
GRAVITY_MM_S2 = 9810


class StandingError(InvalidInputError):
    """The recording shows no steps, like the standing trial that most labs make of each person."""


@dataclass(frozen=True, eq=False)
class Cycles:
    """Gait cycles, the most typical first. They overlap, and together they last `count` periods.

    `samples` has shape (c, n, 15, 3), with +x forward and the travel removed.
    """

    samples: Floats
    period_s: float
    speed_m_s: float
    count: float
    notes: list[str]


def steady_cycles(frames: Floats, rate_hz: float) -> Cycles:
    """`frames` has shape (frames, 15, 3), in millimetres with +z up, and NaN where a joint is unknown."""
    leg = float(np.median(leg_length(frames[whole_frames(frames)])))
    starts, periods, mismatch = _returns(frames, rate_hz, leg)
    shares = np.linspace(0, 1, N_SAMPLES + 1)
    samples = interpolated(frames, (starts[:, None] + periods[:, None] * shares) * rate_hz)
    good = np.isfinite(samples.sum(axis=(1, 2, 3)))
    if not good.any():
        raise _why_no_cycle(frames, rate_hz, leg)

    trunk, faces = samples[:, :, HIPS + SHOULDERS].mean(axis=2), facing(samples)
    travel = trunk[:, -1] - trunk[:, 0]
    samples = (samples - travel[:, None, None] * shares[:, None, None])[:, :-1]
    stride = _stride(samples)
    on_belt = length(travel) < TREADMILL_TRAVEL_PER_STRIDE * length(stride)
    stride = np.where(on_belt[:, None], _along_lab_axis(stride), travel)
    samples = _turned_forward(samples, unit(stride))
    turn = degrees_between(faces[:, 0], faces[:, -1])
    # The second half of the cycle against the first.
    speed_change = 2 * np.abs(dot(trunk[:, -1] - 2 * trunk[:, N_SAMPLES // 2] + trunk[:, 0], stride))
    speed_change /= dot(stride, stride)
    speeds = length(stride) / periods
    slope, crab = np.abs(90 - degrees_between(stride, UP)), degrees_between(stride, faces.mean(axis=1))

    for passed, cause in (
        (length(stride) > MIN_STEP_PER_LEG * leg, "The person steps on the spot and does not walk."),
        (_steps(samples, leg), "The legs do not take alternating steps, so this is not walking."),
        (slope < MAX_SLOPE_DEGREES, "The person climbs or descends, and only level walking can be fitted."),
        (~_runs(samples, speeds, leg), "The recording shows running, and only walking can be fitted."),
        (turn < MAX_TURN_DEGREES, "The person turns throughout: no whole gait cycle is straight."),
        (crab < MAX_CRAB_DEGREES, "The person walks backwards or sideways, not forwards."),
        (speed_change < MAX_SPEED_CHANGE, "The person is starting or stopping: no whole cycle is steady."),
    ):
        good &= passed
        if not good.any():
            raise InvalidInputError(cause)
    for passed in (turn < GOOD_TURN_DEGREES, speed_change < GOOD_SPEED_CHANGE, mismatch < GOOD_MISMATCH):
        if (good & passed).any():
            good &= passed
    chosen = _alike(samples, starts, periods, np.flatnonzero(good))
    period = float(periods[chosen].mean())
    notes = []
    if on_belt[chosen[0]]:
        notes.append("The person walks in place, as on a treadmill; heading and speed come from the feet.")
    if (curve := turn[chosen].mean()) > GOOD_TURN_DEGREES:
        notes.append(f"No cycle is quite straight; those used turn by {curve:.0f}°.")
    samples = samples[chosen]
    if roll := _camera_roll_degrees(samples):
        sin, cos = np.sin(np.radians(roll)), np.cos(np.radians(roll))
        samples = samples @ np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
        notes.append(
            f"The whole body leans {abs(roll):.0f}° to one side, as if filmed askew; it was set upright."
        )
    return Cycles(
        samples=samples,
        period_s=period,
        speed_m_s=float(speeds[chosen].mean() / 1000),
        count=float(1 + np.minimum(np.diff(np.sort(starts[chosen])) / period, 1).sum()),
        notes=notes,
    )


def _leg_postures(frames: Floats) -> Floats:
    """Knees and ankles from between the hips, forward and up: shape (frames, 4, 2)."""
    legs = frames[:, KNEES + ANKLES] - frames[:, HIPS].mean(axis=1, keepdims=True)
    return np.stack([dot(legs, facing(frames)[:, None]), legs[..., 2]], axis=-1)


def _returns(frames: Floats, rate_hz: float, leg: float) -> tuple[Floats, Floats, Floats]:
    """The start and the period in seconds, and the mismatch, of each cycle after which the legs return."""
    n_steps = int((len(frames) - 1) / rate_hz * SEARCH_RATE_HZ) + 1
    shortest, longest = (round(s * SEARCH_RATE_HZ) for s in (SHORTEST_PERIOD_S, LONGEST_PERIOD_S))
    if n_steps <= shortest:
        return np.empty(0), np.empty(0), np.empty(0)
    postures = interpolated(
        _leg_postures(frames).reshape(len(frames), -1), np.arange(n_steps) * rate_hz / SEARCH_RATE_HZ
    )
    state = np.hstack([postures, np.gradient(postures, axis=0) * SEARCH_RATE_HZ * VELOCITY_WEIGHT_S])
    # A gap in any joint ends the search there, so that the cycles tried are ones that can be used.
    known = whole_frames(frames)
    state[~known[(np.arange(n_steps) * rate_hz / SEARCH_RATE_HZ).astype(np.intp)]] = np.nan
    # Only so many starts are tried, and none is spent on legs at rest.
    leg_speed = np.linalg.norm(state[:-shortest, postures.shape[1] :], axis=1) / VELOCITY_WEIGHT_S
    usable = np.flatnonzero(leg_speed > MIN_STEP_PER_LEG * leg)
    starts = usable[:: max(2, -(-len(usable) // MAX_CYCLES))]
    padded = np.pad(state, ((0, longest + 1), (0, 0)), constant_values=np.nan)
    differences = padded[starts[:, None] + np.arange(longest + 2)] - state[starts, None]
    distance = dot(differences, differences)
    # As in the YIN pitch detector, a distance counts against the mean distance at all shorter lags.
    usual = np.cumsum(distance, axis=1)[:, 1:-1] / np.arange(1, longest + 1)
    before, here, after = distance[:, :-2], distance[:, 1:-1], distance[:, 2:]
    shift = (before - after) / (2 * (before - 2 * here + after))
    mismatch = np.sqrt(np.maximum(here - (before - after) * shift / 4, 0) / usual)
    returned = (here <= before) & (here < after) & (mismatch < MAX_MISMATCH)
    returned &= usual > (MIN_STEP_PER_LEG * leg) ** 2
    returned[:, : shortest - 1] = False
    rows = np.flatnonzero(returned.any(axis=1))
    lags = returned[rows].argmax(axis=1)
    return (
        starts[rows] / SEARCH_RATE_HZ,
        (lags + 1 + shift[rows, lags]) / SEARCH_RATE_HZ,
        mismatch[rows, lags],
    )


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


def _turned_forward(samples: Floats, forward: Floats) -> Floats:
    """Each cycle with +x along its own travel, which also levels a tilted floor, and its hips centred."""
    left = unit(np.cross(UP, forward))
    axes = np.stack([forward, left, np.cross(forward, left)], axis=-1)
    centred = samples - samples[:, :, HIPS].mean(axis=(1, 2), keepdims=True)
    return np.asarray((centred.reshape(len(samples), -1, 3) @ axes).reshape(samples.shape))


def _camera_roll_degrees(samples: Floats) -> float:
    """The legs' lean to the left if the trunk shares it, since nobody can walk straight like that; or 0."""
    ankles, hips, shoulders = (samples[:, :, pair].mean(axis=(0, 1, 2)) for pair in (ANKLES, HIPS, SHOULDERS))
    legs, trunk = (float(np.degrees(np.arctan2(y, z))) for _, y, z in (hips - ankles, shoulders - hips))
    return legs if abs(legs) > MAX_ROLL_DEGREES and trunk / legs > 0.5 else 0


def _steps(samples: Floats, leg: float) -> Bools:
    """Whether the ankles swing against each other, and only once."""
    swing = samples[:, :, ANKLES, 0] - samples[:, :, ANKLES, 0].mean(axis=1, keepdims=True)
    apart = swing[..., 0] - swing[..., 1]
    power = np.abs(np.fft.rfft(apart)) ** 2
    once = power[:, 1] > 0.7 * power.sum(axis=1)
    return np.asarray(
        once & (np.ptp(apart, axis=1) > 2 * MIN_STEP_PER_LEG * leg) & (swing.prod(-1).sum(1) < 0)
    )


def _runs(samples: Floats, speeds_mm_s: Floats, leg: float) -> Bools:
    """A walker vaults over the standing leg. A runner sinks into it, or has both feet well off the ground,
    or is faster than gravity lets anyone vault.
    """
    hips, ankles = samples[:, :, HIPS].mean(axis=2), samples[:, :, ANKLES]
    lift = ankles[..., 2] - ankles[..., 2].min(axis=1, keepdims=True)
    midstance = (np.abs(ankles[..., 0] - hips[..., :1]) + 2 * lift).argmin(axis=1)
    dip = hips[..., 2].mean(axis=1) - np.take_along_axis(hips[..., 2], midstance, axis=1).mean(axis=1)
    flight = lift.min(axis=2).max(axis=1)
    too_fast = speeds_mm_s**2 > GRAVITY_MM_S2 * leg
    return np.asarray((dip > RUNNING_DIP_PER_LEG * leg) | (flight > RUNNING_FLIGHT_PER_LEG * leg) | too_fast)


def _alike(samples: Floats, starts: Floats, periods: Floats, candidates: Ints) -> Ints:
    """The most typical cycle of the longest steady stretch, then all that match it in period and shape."""
    waits = np.diff(starts[candidates])
    # In a long recording, the starts that were tried may lie more than a period apart.
    breaks = np.flatnonzero(waits > np.maximum(periods[candidates[1:]], 2.5 * waits.min(initial=np.inf))) + 1
    stretch = max(np.split(np.arange(len(candidates)), breaks), key=len)
    usual_period = periods[candidates[stretch]].mean()
    off_period = np.abs(periods[candidates] / usual_period - 1) / PERIOD_TOLERANCE
    cycles = samples[candidates]
    # With the waves scaled like this, a squared length is a variance.
    scaled = harmonics(cycles, sample_phases(cycles)) * np.sqrt([1, 0.5, 0.5, 0.5, 0.5])[:, None, None]

    def off_shape(standard: Floats) -> Floats:
        distance = ((scaled - standard) ** 2).sum(axis=(1, 2, 3))
        return np.asarray(distance / (standard[1:] ** 2).sum() / SHAPE_TOLERANCE)

    typical = stretch[(off_shape(np.median(scaled[stretch], axis=0)) + off_period**2)[stretch].argmin()]
    matches = (off_shape(scaled[typical]) <= 1) & (off_period <= 1)
    matches[typical] = False
    return candidates[np.append(typical, np.flatnonzero(matches))]


def _why_no_cycle(frames: Floats, rate_hz: float, leg: float) -> InvalidInputError:
    duration_s, longest_s = len(frames) / rate_hz, longest_whole_s(frames, rate_hz)
    ankles = _leg_postures(frames[whole_frames(frames)])[:, 2:, 0]
    if np.abs(ankles[:, 0] - ankles[:, 1]).max() < 1.5 * MIN_STEP_PER_LEG * leg or (
        longest_s > SHORTEST_PERIOD_S and np.ptp(ankles[:, 0] - ankles[:, 1]) < MIN_STEP_PER_LEG * leg
    ):
        return StandingError("The person stands and takes no steps, so there is no gait cycle to fit.")
    if longest_s < min(LONGEST_PERIOD_S, duration_s - LONGEST_GAP_S):
        return gap_refusal(frames, rate_hz)
    return InvalidInputError(
        f"The recording holds less than one whole gait cycle: in its {duration_s:.2f} s the legs never "
        f"return to a posture after {SHORTEST_PERIOD_S} to {LONGEST_PERIOD_S} s."
    )
