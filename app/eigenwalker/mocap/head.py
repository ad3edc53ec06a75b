"""A head for recordings that have none, as is common in gait labs."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import leg_length
from eigenwalker.gait.vectors import UP, length, unit
from eigenwalker.mocap.gaps import whole_frames
from eigenwalker.mocap.names import Landmarks
from eigenwalker.mocap.upright import facing

# From the base of the neck to the centre of the head, as shares of the body's size.
HEAD_UP_PER_SIZE, HEAD_FORWARD_PER_SIZE = 0.14, 0.03
# People hold the head steadier than the trunk, so the neck follows only this share of its lean.
LEAN_FOLLOWED = 0.3
NECK_ABOVE_CLAVICLES_PER_TRUNK = 0.1


def neck_if_no_head(frames: Floats, landmarks: Landmarks) -> Floats | None:
    """The base of the neck, shape (frames, 3), or None if enough of the head itself was recorded."""
    body_seen = whole_frames(frames[:, w.CLAVICLES :])

    def usable(track: Floats) -> bool:
        return bool(np.isfinite(track[body_seen, 0]).sum() > landmarks.min_share_seen * body_seen.sum())

    if usable(frames[:, w.HEAD]):
        return None
    back, front = (landmarks.find("markers", key) for key in ("neck_back", "neck_front"))
    clavicles = frames[:, w.CLAVICLES]
    neck: Floats = clavicles + NECK_ABOVE_CLAVICLES_PER_TRUNK * (clavicles - frames[:, w.PELVIS])
    if back is not None and front is not None and usable(marked := (back + front) / 2):
        # Either alone would move the head with a shrug or with a marker that was put on a little high.
        return (neck + marked) / 2
    return neck


def above_neck(frames: Floats) -> Floats:
    """The head's centre for upright frames that have the base of the neck in its place."""
    neck, trunk = frames[:, w.HEAD], frames[:, w.CLAVICLES] - frames[:, w.PELVIS]
    size = np.median((leg_length(frames) + length(trunk))[whole_frames(frames)])
    direction = unit(LEAN_FOLLOWED * unit(neck - frames[:, w.PELVIS]) + (1 - LEAN_FOLLOWED) * UP)
    return np.asarray(neck + size * (HEAD_UP_PER_SIZE * direction + HEAD_FORWARD_PER_SIZE * facing(frames)))
