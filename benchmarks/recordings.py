"""How fast recordings are read and fitted. Run as `python -m benchmarks.recordings`."""

import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bvhio
import c3d
import numpy as np
import pybvh

from eigenwalker import mocap
from tests.support.recordings import write_recording

N_JOINTS, LIMB_LENGTH = 31, 6
RATE_HZ = 120
SLOW_READER_LIMIT_S = 10


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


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


def compare_readers(folder: Path) -> None:
    print("| File to positions | Eigenwalker | Other reader | Its time | Ratio |\n" + "| --- " * 5 + "|")
    for seconds in (4, 40):
        skeleton = folder / "skeleton.bvh"
        write_skeleton(skeleton, seconds * RATE_HZ)
        np.testing.assert_allclose(mocap.read(skeleton).points, np.array(with_pybvh(skeleton)), atol=1e-4)
        markers = write_recording(folder / "markers.c3d", seconds=seconds, rate=RATE_HZ)
        for path, name, other, repeats in (
            (skeleton, "pybvh", with_pybvh, 5),
            *[(skeleton, "bvhio", with_bvhio, 1)] * (seconds < SLOW_READER_LIMIT_S),
            (markers, "c3d", with_c3d, 5),
        ):
            ours, theirs = (
                best_seconds(partial(mocap.read, path)),
                best_seconds(partial(other, path), repeats),
            )
            label = f"{path.suffix[1:].upper()}, {seconds} s"
            print(
                f"| {label} | {ours * 1000:.1f} ms | {name} | {theirs * 1000:.0f} ms | {theirs / ours:.1f} |"
            )


def compare_lengths(folder: Path) -> None:
    print("| File to walker | 6 s | 60 s | Ratio |\n| --- | --- | --- | --- |")
    for suffix in (".c3d", ".bvh", ".trc", ".csv"):
        paths = (write_recording(folder / f"{n}{suffix}", seconds=n, rate=RATE_HZ) for n in (6, 60))
        short, long = (best_seconds(partial(mocap.fit_file, path)) for path in paths)
        print(f"| {suffix[1:].upper()} | {short * 1000:.0f} ms | {long * 1000:.0f} ms | {long / short:.1f} |")


def main() -> None:
    # The other readers warn about what these made-up files lack.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        compare_readers(Path(folder))
        print()
        compare_lengths(Path(folder))


if __name__ == "__main__":
    main()
