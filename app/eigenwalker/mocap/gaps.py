"""The gaps that a hidden marker leaves: short ones are bridged, and long ones are named."""

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w

LONGEST_GAP_S = 0.2


class GapError(InvalidInputError):
    """Gaps leave less than one gait cycle."""


def bridged(track: Floats, seen: Bools, rate_hz: float) -> tuple[Floats, int]:
    """A track of shape (frames, 3) with its short gaps filled, and the number of frames filled.

    The bridge is the cubic that keeps the position and the velocity at both ends. Longer gaps are NaN.
    """
    if seen.all():
        return track, 0
    filled = np.where(seen[:, None], track, np.nan)
    known, missing = np.flatnonzero(seen), np.flatnonzero(~seen)
    after = np.searchsorted(known, missing)
    inside = (after > 0) & (after < len(known))
    missing, after = missing[inside], after[inside]
    short = known[after] - known[after - 1] - 1 <= LONGEST_GAP_S * rate_hz
    missing, after = missing[short], after[short]
    start, end = known[after - 1], known[after]
    span = (end - start)[:, None]
    chord = track[end] - track[start]
    # Velocities are taken over about 20 ms, so that the noise of a fast camera does not bend the bridge.
    reach = max(1, round(0.02 * rate_hz))
    padded = np.pad(filled, ((reach, reach), (0, 0)), constant_values=np.nan)
    leaving = np.nan_to_num((track[start] - padded[start]) / reach * span - chord)
    arriving = np.nan_to_num((padded[end + 2 * reach] - track[end]) / reach * span - chord)
    u = (missing - start)[:, None] / span
    filled[missing] = track[start] + u * chord + u * (1 - u) * ((1 - u) * leaving - u * arriving)
    return filled, len(missing)


def whole_frames(frames: Floats) -> Bools:
    """Which frames, of shape (frames, joints, 3), have every joint."""
    return np.asarray(np.isfinite(frames.sum(axis=(1, 2))))


def longest_whole_s(frames: Floats, rate_hz: float) -> float:
    edges = np.flatnonzero(np.diff(whole_frames(frames), prepend=False, append=False))
    return float(np.diff(edges)[::2].max(initial=0) / rate_hz)


def gap_refusal(frames: Floats, rate_hz: float) -> GapError:
    missing = 1 - np.isfinite(frames).all(axis=2).mean(axis=0)
    # These two are derived from others, which are the ones to name.
    missing[[w.CLAVICLES, w.PELVIS]] = 0
    worst = len(missing) - 1 - int(missing[::-1].argmax())
    return GapError(
        "Gaps leave less than one gait cycle: all joints are seen together for at most "
        f"{longest_whole_s(frames, rate_hz):.2f} s, and the {w.JOINTS[worst].replace('_', ' ')} is "
        f"missing or misplaced in {missing[worst]:.0%} of the frames."
    )
