"""The dots' positions as CSV, JSON and C3D.

All hold the walker's own millimetres, whatever the view. CSV and JSON also hold the pixels of that view.
"""

import io
import warnings

import numpy as np
import orjson

from eigenwalker.gait.stimulus import Motion
from eigenwalker.gait.walker import JOINTS
from eigenwalker.render.look import Look

ROUNDED_TO = 2
WALKER_AXES = ("x", "y", "z")
SCREEN_AXES = ("screen_x", "screen_y")


def _names(motion: Motion) -> list[str]:
    return [*JOINTS, *(f"mask{dot + 1}" for dot in range(motion.positions.shape[1] - len(JOINTS)))]


def csv(motion: Motion, look: Look) -> bytes:
    """One row a frame."""
    frames = len(motion.positions)
    header = [
        "time",
        *(
            f"{name}_{axis}"
            for axes in (WALKER_AXES, SCREEN_AXES)
            for name in _names(motion)
            for axis in axes
        ),
    ]
    columns = (motion.positions, look.camera.project(motion.positions))
    times = (np.arange(frames) / motion.fps).round(6)
    table = np.column_stack([times, *(part.reshape(frames, -1).round(ROUNDED_TO) for part in columns)])
    # A JSON array of rows is CSV but for its brackets, and orjson writes numbers far faster than numpy does.
    rows = orjson.dumps(table, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].replace(b"],[", b"\n")
    return b"%s\n%s\n" % (",".join(header).encode(), rows)


def json(motion: Motion, look: Look) -> bytes:
    """Also a clip that the player shows: `frequency_hz` says how often all the frames go by."""
    content = {
        "fps": motion.fps,
        "frequency_hz": motion.fps / len(motion.positions),
        "loops": motion.loops,
        "points": _names(motion),
        "units": "mm",
        "camera": look.camera,
        "frames": motion.positions.round(ROUNDED_TO),
        "screen": look.camera.project(motion.positions).round(ROUNDED_TO),
    }
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)


def c3d(motion: Motion, look: Look) -> bytes:
    from c3d import Writer

    writer = Writer(point_rate=motion.fps, point_units="mm")
    writer.set_point_labels(_names(motion))
    writer.set_screen_axis("+X", "+Z")
    # Each point also has a residual and a camera mask; zeros mean valid.
    points = np.pad(motion.positions, ((0, 0), (0, 0), (0, 2))).astype(np.float32)
    frames = np.empty((len(points), 2), object)
    for index, frame in enumerate(points):
        frames[index] = frame, np.empty((0, 0))
    writer.add_frames(frames)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No analog data")
        writer.write(file)
    return file.getvalue()
