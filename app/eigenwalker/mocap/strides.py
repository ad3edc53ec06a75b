"""Measures each gait cycle of a recording: where it goes, how it turns, and what the legs do."""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.gait.fit import ANKLES, HIPS, SHOULDERS
from eigenwalker.gait.vectors import UP, dot, interpolated, length, unit
from eigenwalker.mocap.periods import MIN_STEP_PER_LEG
from eigenwalker.mocap.upright import facing

N_SAMPLES = 48
SHARES = np.linspace(0, 1, N_SAMPLES + 1)
LEVEL = 1 - UP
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
class Strides:
    """One row a cycle. `positions` are the frame numbers of its n samples, and `centre` is the body's smooth
    path at those, shape (c, n, 1, 3). `travel` is over the ground or the belt. `turn` is how far the body
    turns, and `crab` how far it faces from its travel, both in degrees to the left.
    """

    positions: Floats
    centre: Floats
    travel: Floats
    on_belt: Bools
    speed_mm_s: Floats
    speed_change: Floats
    turn: Floats
    crab: Floats
    steps: Bools
    runs: Bools

    def straightened(self, frames: Floats, chosen: Bools) -> Floats:
        """The chosen cycles, shape (c, n, 15, 3), in place, with +x forward, level and without their turn.

        One stride tells the floor's slope and the angle between body and travel badly, so all share them.
        """
        travel, turn, crab = self.travel[chosen], self.turn[chosen], self.crab[chosen]
        level = travel * LEVEL
        rise = level @ np.linalg.lstsq(level, travel[:, 2], rcond=0.1)[0]
        forward = unit(level + rise[:, None] * UP)[:, None]
        left = unit(np.cross(UP, forward))
        heading = np.radians((crab - crab.mean())[:, None] + turn[:, None] * (SHARES[:-1] - 0.5))[..., None]
        cos, sin = np.cos(heading), np.sin(heading)
        axes = np.broadcast_arrays(
            cos * forward + sin * left, cos * left - sin * forward, np.cross(forward, left)
        )
        samples = interpolated(frames, self.positions[chosen]) - self.centre[chosen]
        return np.asarray(samples @ np.stack(axes, axis=-1))


def measure(frames: Floats, rate_hz: float, starts: Floats, periods: Floats, leg: float) -> Strides:
    positions = (starts[:, None] + periods[:, None] * SHARES) * rate_hz
    path, faces = frames[:, HIPS + SHOULDERS].mean(axis=1), interpolated(facing(frames), positions)
    trunk, gain = interpolated(path, positions[:, :: N_SAMPLES // 2]), _gain(path, positions)
    travel = trunk[:, 2] - trunk[:, 0]
    # The path is a parabola, so that neither a bend nor a change of speed is taken for sway.
    along = travel[:, None] * SHARES[:, None] + gain[:, None] * (SHARES * (SHARES - 1) / 2)[:, None]
    positions, along = positions[:, :-1], along[:, :-1, None]
    hips = frames[:, HIPS].mean(axis=1, keepdims=True)
    legs = interpolated(np.hstack([hips, frames[:, ANKLES]]), positions) - along
    swing = length(np.ptp(legs[:, :, 1:], axis=1) * LEVEL).mean(axis=1)
    on_belt, stride = length(travel) < TREADMILL_TRAVEL_PER_SWING * swing, travel.copy()
    stride[on_belt] = _along_lab_axis(_stride(legs[on_belt, :, 1:]))
    ahead, height = dot(legs, unit(stride * LEVEL)[:, None, None]), legs[..., 2]
    speeds = length(stride) / periods
    # A cycle's halves also differ in a limp or a pause, and its two ends by noise, so the lesser counts.
    changes = np.stack([2 * (trunk[:, 2] - 2 * trunk[:, 1] + trunk[:, 0]), gain / 2])
    return Strides(
        positions=positions,
        centre=along + legs[:, :, :1].mean(axis=1, keepdims=True),
        travel=stride,
        on_belt=on_belt,
        speed_mm_s=speeds,
        speed_change=np.abs(dot(changes, stride)).min(axis=0) / dot(stride, stride),
        turn=_angle(faces[:, 0], faces[:, -1]),
        crab=_angle(stride, faces.mean(axis=1)),
        steps=_steps(ahead[..., 1:] - ahead[..., :1], leg),
        runs=_runs(ahead, height, periods, speeds, leg),
    )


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


def _stride(ankles: Floats) -> Floats:
    """How far the ground moves back in one cycle, from the ankles while they stand: shape (c, 3)."""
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


def _steps(ankles: Floats, leg: float) -> Bools:
    """Whether the ankles' leads over the hips, shape (c, n, 2), swing against each other, and only once."""
    swing = ankles[:, ::3] - ankles.mean(axis=1, keepdims=True)
    apart = swing[..., 0] - swing[..., 1]
    reach = np.ptp(apart, axis=1)
    # There and back is twice the reach, and a second stride would make it four times.
    once = np.abs(apart - np.roll(apart, 1, axis=1)).sum(axis=1) < 2.7 * reach
    return np.asarray(once & (reach > 2 * MIN_STEP_PER_LEG * leg) & (swing.prod(-1).sum(1) < 0))


def _runs(ahead: Floats, height: Floats, periods: Floats, speeds_mm_s: Floats, leg: float) -> Bools:
    """A runner sinks into the standing leg, but so does a bouncy walker. It is a run only if it is also
    fast, or if its steps are quick and leave a moment with neither foot planted (a duty factor under 0.5).

    `ahead` and `height` are those of the hips' middle and the two ankles: shape (c, n, 3).
    """
    hips, ankles = height[..., 0], ahead[..., 1:]
    lift = height[..., 1:] - height[..., 1:].min(axis=1, keepdims=True)
    midstance = (np.abs(ankles - ahead[..., :1]) + 2 * lift).argmin(axis=1)
    dip = hips.mean(axis=1) - np.take_along_axis(hips, midstance, axis=1).mean(axis=1)
    # Each ankle's speed over the ground, as a share of the body's.
    gain = np.roll(ankles, -1, axis=1) - np.roll(ankles, 1, axis=1)
    over_ground = 1 + gain * N_SAMPLES / 2 / (speeds_mm_s * periods)[:, None, None]
    unplanted = over_ground.min(axis=2).max(axis=1) > PLANTED_SHARE_OF_SPEED
    froude = speeds_mm_s**2 / (GRAVITY_MM_S2 * leg)
    flies = lift.min(axis=2).max(axis=1) > RUNNING_FLIGHT_PER_LEG * leg
    jogs = unplanted & (periods * np.sqrt(GRAVITY_MM_S2 / leg) < LONGEST_RUNNING_PERIOD)
    sinks = dip > RUNNING_DIP_PER_LEG * leg
    return np.asarray((sinks & (jogs | (froude > RUNNING_FROUDE))) | flies | (froude > 1))
