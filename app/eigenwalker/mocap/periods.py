"""Finds gait cycles: one starts wherever the legs' posture and velocity come back a little later."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.fit import ANKLES, HIPS, KNEES
from eigenwalker.gait.vectors import dot, interpolated, length
from eigenwalker.mocap.gaps import LONGEST_GAP_S, gap_refusal, longest_whole_s, whole_frames
from eigenwalker.mocap.upright import facing

SEARCH_RATE_HZ = 50
SHORTEST_PERIOD_S, LONGEST_PERIOD_S = 0.4, 5
VELOCITY_WEIGHT_S = 0.1
# A long recording has its starts thinned out to this many, but never to less than about one a cycle.
USUAL_STARTS, WIDEST_SPACING_S = 400, 0.8
MIN_STEP_PER_LEG = 0.08
# Legs pause while they move at less than this share of their speed in the seconds around.
PAUSE_SHARE, PAUSE_CONTEXT_S = 0.35, 1.5
# The distance between a cycle's two ends, as a share of the usual distance between its postures.
MAX_MISMATCH = 0.35


class StandingError(InvalidInputError):
    """The recording shows no steps, like the standing trial that most labs make of each person."""


def find_cycles(frames: Floats, rate_hz: float, leg: float) -> tuple[Floats, Floats]:
    """The start and the period, in seconds, of each cycle in upright frames. Cycles overlap."""
    n_steps = int((len(frames) - 1) / rate_hz * SEARCH_RATE_HZ) + 1
    shortest, longest = round(SHORTEST_PERIOD_S * SEARCH_RATE_HZ), LONGEST_PERIOD_S * SEARCH_RATE_HZ
    if n_steps <= shortest:
        return np.empty(0), np.empty(0)
    longest = min(longest, n_steps)
    positions = np.arange(n_steps) * rate_hz / SEARCH_RATE_HZ
    postures = interpolated(_leg_postures(frames).reshape(len(frames), -1), positions)
    state = np.hstack([postures, np.gradient(postures, axis=0) * SEARCH_RATE_HZ * VELOCITY_WEIGHT_S])
    # A gap in any joint ends the search there, so that the cycles tried are ones that can be used.
    state[~whole_frames(frames)[positions.astype(np.intp)]] = np.nan
    starts = _starts(postures, leg, n_steps - shortest)
    padded = np.pad(state, ((0, longest + 1), (0, 0)), constant_values=np.nan)
    differences = sliding_window_view(padded, (longest + 2, state.shape[1]))[starts, 0]
    differences -= state[starts, None]
    distance = dot(differences, differences)
    # As in the YIN pitch detector, a distance counts against the mean distance at all shorter lags.
    usual = np.cumsum(distance, axis=1)[:, 1:-1] / np.arange(1, longest + 1)
    before, here, after = distance[:, :-2], distance[:, 1:-1], distance[:, 2:]
    shift = (before - after) / (2 * (before - 2 * here + after))
    returned = (here <= before) & (here < after) & (usual > (MIN_STEP_PER_LEG * leg) ** 2)
    returned &= here - (before - after) * shift / 4 < MAX_MISMATCH**2 * usual
    returned[:, : shortest - 1] = False
    rows = np.flatnonzero(returned.any(axis=1))
    # Noise dents the slope before the true return, so the closest match near the first one counts.
    near = np.arange(longest) <= 1.25 * returned[rows].argmax(axis=1)[:, None]
    lags = np.where(returned[rows] & near, here[rows], np.inf).argmin(axis=1)
    return starts[rows] / SEARCH_RATE_HZ, (lags + 1 + shift[rows, lags]) / SEARCH_RATE_HZ


def _leg_postures(frames: Floats) -> Floats:
    """Knees and ankles from between the hips, forward and up: shape (frames, 4, 2)."""
    legs = frames[:, KNEES + ANKLES] - frames[:, HIPS].mean(axis=1, keepdims=True)
    return np.stack([dot(legs, facing(frames)[:, None]), legs[..., 2]], axis=-1)


def _starts(postures: Floats, leg: float, end: int) -> Ints:
    """Steps before `end` at which the legs move. A start in a pause would match all of the next pause."""
    reach, context = 2, round(PAUSE_CONTEXT_S * SEARCH_RATE_HZ)
    padded = np.pad(postures, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    speed = np.nan_to_num(length(padded[2 * reach :] - padded[: -2 * reach])) * SEARCH_RATE_HZ / (2 * reach)
    around = sliding_window_view(np.pad(speed, context, "reflect"), 2 * context + 1).mean(axis=1)
    moving = np.flatnonzero((speed > np.maximum(MIN_STEP_PER_LEG * leg, PAUSE_SHARE * around))[:end])
    return moving[:: int(np.clip(np.ceil(len(moving) / USUAL_STARTS), 2, WIDEST_SPACING_S * SEARCH_RATE_HZ))]


def why_no_cycle(frames: Floats, rate_hz: float, leg: float) -> InvalidInputError:
    duration_s, longest_s = len(frames) / rate_hz, longest_whole_s(frames, rate_hz)
    ankles = _leg_postures(frames[whole_frames(frames)])[:, 2:, 0]
    apart = ankles[:, 0] - ankles[:, 1]
    if np.abs(apart).max() < 1.5 * MIN_STEP_PER_LEG * leg or (
        longest_s > SHORTEST_PERIOD_S and np.ptp(apart) < MIN_STEP_PER_LEG * leg
    ):
        return StandingError("The person stands and takes no steps, so there is no gait cycle to fit.")
    if longest_s < min(LONGEST_PERIOD_S, duration_s - LONGEST_GAP_S):
        return gap_refusal(frames, rate_hz)
    return InvalidInputError(
        f"The recording holds less than one whole gait cycle: in its {duration_s:.2f} s the legs never "
        f"return to a posture after {SHORTEST_PERIOD_S} to {LONGEST_PERIOD_S} s. It needs two whole steps, "
        "which is 1 to 1.5 s of most walks."
    )
