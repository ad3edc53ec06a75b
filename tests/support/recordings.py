"""Synthetic recordings, played back from the built-in walkers, so that tests need no real ones.

`write_recording(tmp_path / "anna.trc", walker=3)` writes a file that `mocap.fit_file` accepts.
"""

import warnings

import numpy as np

from eigenwalker.gait import walker as w
from eigenwalker.gait.walker_set import built_in

RATE_HZ = 60
MIXAMO = {
    "Head": w.HEAD,
    "LeftArm": w.LEFT_SHOULDER, "LeftForeArm": w.LEFT_ELBOW, "LeftHand": w.LEFT_WRIST,
    "RightArm": w.RIGHT_SHOULDER, "RightForeArm": w.RIGHT_ELBOW, "RightHand": w.RIGHT_WRIST,
    "LeftUpLeg": w.LEFT_HIP, "LeftLeg": w.LEFT_KNEE, "LeftFoot": w.LEFT_ANKLE,
    "RightUpLeg": w.RIGHT_HIP, "RightLeg": w.RIGHT_KNEE, "RightFoot": w.RIGHT_ANKLE,
}  # fmt: skip


def walk(walker=0, *, seconds=4.0, rate=RATE_HZ, tempo=1.0, treadmill=False):
    """The joints of a built-in walker going along +x, shape (frames, 15, 3) in mm. Tempo 0 stands."""
    chosen = built_in().walkers[walker]
    times = tempo * np.arange(round(seconds * rate)) / rate
    frames = w.poses(chosen.coefficients, chosen.coefficients[-1] * times)
    frames[..., 0] += 0 if treadmill else 1000 * chosen.speed_m_s * times[:, None]
    return frames


def as_joints(frames):
    return dict(zip(w.JOINTS, frames.swapaxes(0, 1), strict=True))


def as_markers(frames):
    """Plug-in Gait markers around the joints of a walk along +x."""
    joints = as_joints(frames)
    hips, across = (joints["left_hip"] + joints["right_hip"]) / 2, joints["left_hip"] - joints["right_hip"]
    markers = {}
    for letter, side, out in (("L", "left", 1), ("R", "right", -1)):
        around = {
            "ASI": (hips + out * across / 1.44, [51, 0, 86]),
            "PSI": (hips + out * across / 4, [-119, 0, 86]),
            "KNE": (joints[f"{side}_knee"], [0, 57, 0]),
            "ANK": (joints[f"{side}_ankle"], [0, 45, 0]),
            "SHO": (joints[f"{side}_shoulder"], [0, 0, 63]),
            "ELB": (joints[f"{side}_elbow"], [0, 36, 0]),
            "WRA": (joints[f"{side}_wrist"], [30, 0, 0]),
            "WRB": (joints[f"{side}_wrist"], [-30, 0, 0]),
            "FHD": (joints["head"], [80, 60, 0]),
            "BHD": (joints["head"], [-80, 60, 0]),
        }
        markers |= {letter + name: at + np.multiply(by, [1, out, 1]) for name, (at, by) in around.items()}
    return markers


def number_rows(points, separator, *leading):
    """One line a frame: the `leading` columns, then each point's x, y and z, empty where NaN."""
    table = np.column_stack([*leading, *points.values()])
    return [separator.join("" if np.isnan(value) else f"{value:.7g}" for value in row) for row in table]


def frame_numbers(points):
    return np.arange(len(next(iter(points.values()))))


def csv_text(points, rate=RATE_HZ, separator=","):
    header = separator.join(["time", *(f"{name}_{axis}" for name in points for axis in "xyz")])
    return "\n".join([header, *number_rows(points, separator, frame_numbers(points) / rate), ""])


def trc_text(points, rate=RATE_HZ, units="mm"):
    numbers = frame_numbers(points)
    lines = [
        "PathFileType\t4\t(X/Y/Z)\tsynthetic.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{rate}\t{rate}\t{len(numbers)}\t{len(points)}\t{units}",
        "Frame#\tTime\t" + "\t\t\t".join(points) + "\t\t",
        "\t\t" + "\t".join(f"{axis}{index + 1}" for index in range(len(points)) for axis in "XYZ"),
        "",
    ]
    return "\n".join([*lines, *number_rows(points, "\t", numbers + 1, numbers / rate), ""])


def bvh_text(frames, rate=RATE_HZ, mm_per_unit=10):
    """A flat Mixamo skeleton with Y up, whose joints move by position channels."""
    turned = frames[..., [1, 2, 0]] / mm_per_unit
    root = turned[:, w.PELVIS]
    points = {"Hips": root} | {name: turned[:, joint] - root for name, joint in MIXAMO.items()}
    body = "{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition"
    joints = [f"JOINT mixamorig:{name}\n{body}\n}}" for name in MIXAMO]
    motion = ["MOTION", f"Frames: {len(frames)}", f"Frame Time: {1 / rate:.7f}", *number_rows(points, " ")]
    return "\n".join(["HIERARCHY", "ROOT mixamorig:Hips", body, *joints, "}", *motion, ""])


def write_c3d(path, points, rate=RATE_HZ, scale=-1.0):
    import c3d

    stack = np.stack(list(points.values()), axis=1)
    residuals = np.where(np.isnan(stack[..., :2]), -1, 0)
    frames = np.concatenate([np.nan_to_num(stack), residuals], axis=-1).astype(np.float32)
    writer = c3d.Writer(point_rate=rate, point_scale=scale)
    writer.set_point_labels(list(points))
    for frame in frames:
        writer.add_frames([(frame, np.empty((0, 0)))])
    with warnings.catch_warnings(action="ignore"), path.open("wb") as file:  # It misses analog channels.
        writer.write(file)


def write_recording(path, walker=0, **how):
    """A walk in the format that the suffix names: .csv, .tsv, .trc, .bvh or .c3d. `how` goes to `walk`."""
    frames, rate = walk(walker, **how), how.get("rate", RATE_HZ)
    path.parent.mkdir(parents=True, exist_ok=True)
    match path.suffix.lower():
        case ".c3d":
            write_c3d(path, as_markers(frames), rate)
        case ".trc":
            path.write_text(trc_text(as_markers(frames), rate))
        case ".bvh":
            path.write_text(bvh_text(frames, rate))
        case suffix:
            path.write_text(csv_text(as_joints(frames), rate, "\t" if suffix == ".tsv" else ","))
    return path
