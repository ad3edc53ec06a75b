"""What every reader returns, and what a user can say about a file that the file does not."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.mocap.units import given_unit

MAX_POINTS = 1000
MAX_SAMPLES = 10_000_000  # Frames × points: half an hour of 55 markers at 100 Hz.
MAX_DURATION_S = 3600
MIN_RATE_HZ, MAX_RATE_HZ = 10, 5000


@dataclass(frozen=True, eq=False)
class Recording:
    """Named markers or joints: `points` has shape (frames, names, 3), with NaN where one was not seen.

    Axes and units are the file's own. `rate_hz` and `mm_per_unit` are None where the file does not say,
    and `notes` tell the user what was assumed.
    """

    names: tuple[str, ...]
    points: Floats
    rate_hz: float | None
    mm_per_unit: float | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    """Each option overrides what the file says.

    `units` is mm, cm, m, in, or the millimetres in one unit. `mapping` is a TOML file of further point
    names, `asf` the skeleton of an AMC file, `subject` the label prefix of one of several people, and
    `sheet` the sheet of a workbook. A refusal's `field` names the option that would help.
    """

    units: str | None = None
    rate_hz: float | None = None
    mapping: Path | None = None
    asf: Path | None = None
    subject: str | None = None
    sheet: str | None = None

    def applied_to(self, recording: Recording) -> Recording:
        if self.units is not None:
            recording = replace(recording, mm_per_unit=given_unit(self.units))
        return recording if self.rate_hz is None else replace(recording, rate_hz=self.rate_hz)


AS_RECORDED = Options()


def without_zeros(points: Floats) -> Floats:
    """Many programs write 0, 0, 0 for a marker that was not seen."""
    points[(points[..., 0] == 0) & (points[..., 1] == 0) & (points[..., 2] == 0)] = np.nan
    return points


def check_size(n_frames: int, n_points: int) -> None:
    """Readers call this before they allocate."""
    if n_points > MAX_POINTS:
        raise TooLargeError(f"The recording has {n_points:,} points, and the limit is {MAX_POINTS:,}.")
    if n_frames * n_points > MAX_SAMPLES:
        raise TooLargeError(
            f"The recording has {n_frames:,} frames of {n_points} points, and the limit is "
            f"{MAX_SAMPLES:,} positions: cut it shorter."
        )


def check_complete(n_found: int, n_announced: int) -> None:
    if n_found < n_announced:
        raise InvalidInputError(
            f"The file is truncated: its header announces {n_announced:,} frames, but it holds {n_found:,}."
        )


def checked_rate(recording: Recording) -> float:
    rate = recording.rate_hz
    if rate is None:
        raise InvalidInputError(
            "The file gives neither a frame rate nor times as numbers: give the rate in Hz.",
            field="rate",
        )
    if not (math.isfinite(rate) and MIN_RATE_HZ <= round(rate) <= MAX_RATE_HZ):
        raise InvalidInputError(
            f"A frame rate of {rate:g} Hz is outside {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz: give the true rate.",
            field="rate",
        )
    if len(recording.points) > MAX_DURATION_S * rate:
        raise TooLargeError(f"The recording is longer than the limit of {MAX_DURATION_S // 60} minutes.")
    return rate
