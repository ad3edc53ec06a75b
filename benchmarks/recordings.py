"""How fast recordings are read and fitted. Run as `python -m benchmarks.recordings`."""

import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bvhio
import c3d
import numpy as np
import pybvh
from scipy.spatial.transform import Rotation

from benchmarks.measuring import milliseconds, print_table
from eigenwalker import mocap
from eigenwalker.arrays import Floats
from eigenwalker.mocap.formats import kinematics
from tests.support.recordings import write_recording

N_JOINTS, LIMB_LENGTH = 31, 6
RATE_HZ = 120
REPEATS = 5
SLOW_READER_LIMIT_S = 10


def write_skeleton(path: Path, n_frames: int) -> None:
    """A BVH file with as many turning joints as the CMU skeleton, at random angles."""
    turns = "Zrotation Yrotation Xrotation"
    lines = [
        "HIERARCHY",
        "ROOT Hips",
        "{",
        "OFFSET 0 0 0",
        f"CHANNELS 6 Xposition Yposition Zposition {turns}",
    ]
    for index in range(1, N_JOINTS):
        lines += [f"JOINT Joint{index}", "{", "OFFSET 1 5 0", f"CHANNELS 3 {turns}"]
        if index % LIMB_LENGTH == 0:
            lines += ["End Site", "{", "OFFSET 0 2 0", "}", *"}" * LIMB_LENGTH]
    lines += ["}", "MOTION", f"Frames: {n_frames}", f"Frame Time: {1 / RATE_HZ:.7f}"]
    angles = np.random.default_rng(0).uniform(-60, 60, (n_frames, 3 * N_JOINTS + 3))
    np.savetxt(path, angles, fmt="%.4f", header="\n".join(lines), comments="")


def with_pybvh(path: Path) -> object:
    return pybvh.read_bvh_file(path).node_positions()


def with_bvhio(path: Path) -> object:
    root = bvhio.readAsHierarchy(str(path))
    joints = [joint for joint, _, _ in root.layout()]
    positions = []
    for frame in range(len(root.Keyframes)):
        root.loadPose(frame)
        positions.append([joint.PositionWorld for joint in joints])
    return positions


def with_c3d(path: Path) -> object:
    with path.open("rb") as file:
        return [points for _, points, _ in c3d.Reader(file).read_frames()]


def compare_readers(folder: Path) -> Iterator[list[str]]:
    for seconds in (4, 40):
        skeleton = folder / "skeleton.bvh"
        write_skeleton(skeleton, seconds * RATE_HZ)
        np.testing.assert_allclose(mocap.read(skeleton).points, np.array(with_pybvh(skeleton)), atol=1e-4)
        markers = write_recording(folder / "markers.c3d", seconds=seconds, rate=RATE_HZ)
        for path, name, other, repeats in (
            (skeleton, "pybvh", with_pybvh, REPEATS),
            *[(skeleton, "bvhio", with_bvhio, 1)] * (seconds < SLOW_READER_LIMIT_S),
            (markers, "c3d", with_c3d, REPEATS),
        ):
            ours = milliseconds(partial(mocap.read, path), REPEATS)
            theirs = milliseconds(partial(other, path), repeats)
            label = f"{path.suffix[1:].upper()}, {seconds} s"
            yield [label, f"{ours:.1f} ms", name, f"{theirs:.0f} ms", f"{theirs / ours:.1f}"]


def compare_rotations() -> Iterator[list[str]]:
    """Why the skeleton readers do not use scipy's rotations: one chain of joints, turned and placed."""

    def ours(angles: Floats) -> None:
        rotation = kinematics.IDENTITY
        for joint in angles:
            rotation = kinematics.turned(rotation, enumerate(joint.T))
            kinematics.applied(rotation, np.ones((3, 1)))

    def scipys(angles: Floats) -> None:
        rotation = Rotation.identity()
        for joint in angles:
            rotation = rotation * Rotation.from_euler("XYZ", joint)
            rotation.apply(np.ones(3))

    for seconds in (4, 40):
        angles = np.random.default_rng(0).random((N_JOINTS, seconds * RATE_HZ, 3))
        own, theirs = (milliseconds(partial(turn, angles), REPEATS) for turn in (ours, scipys))
        yield [
            f"Rotations alone, {seconds} s",
            f"{own:.1f} ms",
            "scipy",
            f"{theirs:.0f} ms",
            f"{theirs / own:.1f}",
        ]


def compare_lengths(folder: Path) -> Iterator[list[str]]:
    for suffix in (".c3d", ".bvh", ".trc", ".csv"):
        paths = (write_recording(folder / f"{n}{suffix}", seconds=n, rate=RATE_HZ) for n in (6, 60))
        short, long = (milliseconds(partial(mocap.fit_file, path), REPEATS) for path in paths)
        yield [suffix[1:].upper(), f"{short:.0f} ms", f"{long:.0f} ms", f"{long / short:.1f}"]


def main() -> None:
    # The other readers warn about what these made-up files lack.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        header = ["File to positions", "Eigenwalker", "Other reader", "Its time", "Ratio"]
        print_table(header, [*compare_readers(Path(folder)), *compare_rotations()])
        print_table(["File to walker", "6 s", "60 s", "Ratio"], compare_lengths(Path(folder)))


if __name__ == "__main__":
    main()
