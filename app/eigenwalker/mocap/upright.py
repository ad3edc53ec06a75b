"""Works out which way is up in a recording, and whether its axes are mirrored."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import ANKLES, HIPS, KNEES, SHOULDERS
from eigenwalker.gait.vectors import UP, degrees_between, dot, unit
from eigenwalker.mocap.gaps import whole_frames

MAX_LEAN_DEGREES = 12


def facing(frames: Floats) -> Floats:
    """The level direction that the hips and shoulders of upright frames face: (..., 15, 3) to (..., 3)."""
    hips = frames[..., w.LEFT_HIP, :] - frames[..., w.RIGHT_HIP, :]
    shoulders = frames[..., w.LEFT_SHOULDER, :] - frames[..., w.RIGHT_SHOULDER, :]
    return unit(np.cross(hips + shoulders, UP))


def upright(frames: Floats) -> tuple[Floats, list[str]]:
    """Joints of shape (frames, 15, 3) in right-handed axes with +z up, and notes on anything unusual."""
    notes = []
    whole = whole_frames(frames)
    pose = frames[whole].mean(axis=0)
    ankles, hips, shoulders = (pose[pair].mean(axis=0) for pair in (ANKLES, HIPS, SHOULDERS))
    body = unit(shoulders - ankles)
    nearest = int(np.abs(body).argmax())
    up = np.eye(3)[nearest] * np.sign(body[nearest])
    # A trunk may stoop and legs may trail, but if both lean far, it is the camera that does.
    if degrees_between(np.stack([hips - ankles, shoulders - hips]), up).min() > MAX_LEAN_DEGREES:
        up = body
        notes.append("No axis of the file points up, so the body's own long axis was taken as vertical.")
    second = unit(np.cross(up, np.eye(3)[(nearest + 1) % 3]))
    axes = np.stack([np.cross(second, up), second, up], axis=1)
    frames = (frames.reshape(-1, 3) @ axes).reshape(frames.shape)
    # Knees bend forward. If they seem not to, left and right have changed places.
    bend = (frames[:, KNEES] - (frames[:, HIPS] + frames[:, ANKLES]) / 2).mean(axis=1)
    if dot(bend, facing(frames))[whole].sum() < 0:
        frames = frames * [1, -1, 1]
        notes.append("The file's axes are left-handed, or its sides are swapped; it was mirrored to match.")
    return frames, notes
