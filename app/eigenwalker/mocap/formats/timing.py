"""Puts the rows of a table on an even clock, although frames were dropped or came at uneven times."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.vectors import interpolated
from eigenwalker.mocap.gaps import LONGEST_GAP_S
from eigenwalker.mocap.recording import MAX_RATE_HZ, MIN_RATE_HZ, check_size

# The first that gives an allowed frame rate is taken. Windows, and so Kinect, counts in ticks of 100 ns.
TIME_UNITS = {"milliseconds": 1e-3, "microseconds": 1e-6, "ticks of 100 ns": 1e-7, "nanoseconds": 1e-9}
RATE_TOLERANCE = 0.03
# A clock that shows only the seconds of a minute, an hour or a day starts again after so many.
WRAPS_S = (60, 3600, 86_400)


class ClockError(InvalidInputError):
    """The frame numbers or times do not rise."""


def in_seconds(times: Floats, seconds_per_unit: float | None) -> tuple[Floats | None, list[str]]:
    """A column of times, or None if it stands still, and a note if its unit had to be inferred."""
    distinct = np.unique(times[np.isfinite(times)])
    if len(distinct) < 2:
        return None, []
    step = float(np.median(np.diff(distinct)))
    # Steps of exactly 1 are more likely frame numbers than milliseconds.
    if seconds_per_unit is None and step > 1:
        for name, seconds in TIME_UNITS.items():
            if MIN_RATE_HZ <= 1 / (step * seconds) <= MAX_RATE_HZ:
                note = f"The times name no unit; they were read as {name}."
                return _unwrapped((times - distinct[0]) * seconds), [note]
    return _unwrapped(times * (seconds_per_unit or 1)), []


def _unwrapped(seconds: Floats) -> Floats:
    steps = np.diff(seconds, prepend=np.nan)
    for wrap in WRAPS_S:
        seconds = seconds + wrap * np.cumsum((steps >= -wrap) & (steps < LONGEST_GAP_S - wrap))
    return seconds


def settle_rate(stated: float | None, timed: float | None) -> tuple[float | None, list[str]]:
    """The header's rate, unless the times contradict it, as in a file that was thinned out or resampled."""
    if stated and timed and MIN_RATE_HZ <= timed <= MAX_RATE_HZ and abs(timed / stated - 1) > RATE_TOLERANCE:
        return timed, [f"The header says {stated:g} Hz, but the times give {timed:.4g} Hz, which was used."]
    return stated or timed, []


def evenly_timed(points: Floats, numbers: Floats | None, times: Floats | None) -> tuple[Floats, float | None]:
    """Points of shape (frames, n, 3) at even steps, and their rate in Hz if there are times to tell it."""
    clock = numbers if times is None else times
    if clock is None or np.isfinite(clock).sum() < 2:
        return points, None
    points, clock = points[np.isfinite(clock)], clock[np.isfinite(clock)]
    steps = np.diff(clock)
    if (steps <= 0).all():
        points, clock, steps = points[::-1], clock[::-1], -steps[::-1]
    if not ((steps >= 0).all() and clock[-1] > clock[0]):
        row = int(np.argmin(steps >= 0)) + 2
        raise ClockError(
            f"The frame numbers or times do not rise at row {row} of the positions: "
            "keep one walk in each file, in order, or give the frame rate.",
            field="rate",
        )
    span = float(clock[-1] - clock[0])
    step = span / (len(clock) - 1)
    # Times that were only rounded stay within a step of an even clock, and no step is twice the usual.
    drift = np.abs(clock - np.linspace(clock[0], clock[-1], len(clock))).max()
    if drift > step or steps.max() > 1.9 * step:
        reach = min(10, len(clock) - 1)
        usual = float(np.median(clock[reach:] - clock[:-reach])) / reach or step
        n_frames = round(min(span / usual, 1e12)) + 1
        check_size(n_frames, points.shape[1])
        positions = np.interp(np.linspace(clock[0], clock[-1], n_frames), clock, np.arange(len(clock)))
        points, step = interpolated(points, positions), span / max(n_frames - 1, 1)
        # Frames that were left out become gaps, to be bridged like any other.
        longest = 1.5 * step if times is None else min(3 * step, LONGEST_GAP_S)
        between = np.abs(positions - positions.round()) > 1e-6
        points[between & (steps[np.minimum(positions.astype(np.intp), len(steps) - 1)] > longest)] = np.nan
    return points, None if times is None else 1 / step
