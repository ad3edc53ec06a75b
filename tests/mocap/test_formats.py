import struct

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from eigenwalker import mocap
from eigenwalker.errors import EigenwalkerError, InvalidInputError, TooLargeError
from eigenwalker.gait import walker as w
from eigenwalker.gait.walker_set import built_in
from tests.support.recordings import as_markers, walk, write_c3d, write_recording

BVH = """HIERARCHY
ROOT Hips {
  OFFSET 9 9 9
  CHANNELS 6 Xposition Yposition Zposition %s
  JOINT Left Leg
  {
    OFFSET 1 2 3
    CHANNELS 1 Xrotation
    End Site { OFFSET 0 -4 0 }
  }
}
MOTION
Frames: 1
Frame Time: .01
10 20 30 15 -40 75 90
"""
ASF = """:units
  length 0.5
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  orientation 0 0 0
:bonedata
  begin
    name thigh
    direction 0 -1 0
    length 4
    axis 10 0 20 XYZ
    dof rx rz
  end
:hierarchy
  begin
    root thigh
  end
"""
AMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 1 2 3 15 -40 75\nthigh 30 50\n2\nroot 0 0 0 0 0 0\nthigh 0 0\n"


def euler(order, *degrees):
    return Rotation.from_euler(order, degrees, degrees=True)


@pytest.mark.parametrize("order", ["ZXY", "ZYX", "XYZ", "YXZ"])
def test_bvh_turns_in_the_order_of_its_channels(tmp_path, order):
    (tmp_path / "a.bvh").write_text(BVH % " ".join(f"{axis}rotation" for axis in order))
    recording = mocap.read(tmp_path / "a.bvh")
    expected = euler(order, 15, -40, 75).apply([[0, 0, 0], [1, 2, 3], [1, 2, -1]]) + np.array([10, 20, 30])
    assert recording.names == ("Hips", "Left Leg", "Left Leg_end")
    assert recording.points[0] == pytest.approx(expected, abs=1e-5)
    assert (recording.rate_hz, recording.mm_per_unit) == (100, None)


def test_amc_turns_each_bone_about_its_own_axes(tmp_path):
    (tmp_path / "07.asf").write_text(ASF)
    (tmp_path / "07_01.amc").write_text(AMC)
    recording = mocap.read(tmp_path / "07_01.amc")
    axes = euler("xyz", 10, 0, 20)
    rotation = euler("xyz", 15, -40, 75) * axes * euler("xz", 30, 50) * axes.inv()
    assert recording.names == ("root", "thigh", "thigh_end")
    assert recording.points[0, 2] == pytest.approx(rotation.apply([0, -4, 0]) + np.array([1, 2, 3]), abs=1e-5)
    assert recording.mm_per_unit == pytest.approx(50.8)
    assert "120 Hz was assumed" in recording.notes[0]


def test_amc_does_not_borrow_another_persons_skeleton(tmp_path):
    (tmp_path / "07.asf").write_text(ASF)
    (tmp_path / "08_01.amc").write_text(AMC)
    with pytest.raises(InvalidInputError, match="name the ASF file"):
        mocap.read(tmp_path / "08_01.amc")
    assert len(mocap.read(tmp_path / "08_01.amc", mocap.Options(asf=tmp_path / "07.asf")).points) == 2


def test_a_cut_amc_is_called_truncated(tmp_path):
    (tmp_path / "a.asf").write_text(ASF)
    for lost in (3, 10):
        (tmp_path / "a.amc").write_text(AMC[:-lost])
        with pytest.raises(InvalidInputError, match="truncated"):
            mocap.read(tmp_path / "a.amc")


@pytest.mark.parametrize("scale", [-1.0, 0.125])
def test_c3d_holds_floats_or_integers_and_marks_gaps(tmp_path, scale):
    markers = as_markers(walk(seconds=1))
    markers["LKNE"][7] = np.nan
    write_c3d(tmp_path / "a.c3d", markers, scale=scale)
    recording = mocap.read(tmp_path / "a.c3d")
    assert (recording.names, recording.rate_hz, recording.mm_per_unit) == (tuple(markers), 60, 1)
    np.testing.assert_allclose(recording.points, np.stack(list(markers.values()), axis=1), atol=0.13)


def c3d_bytes(processor, order, pack_float):
    """One frame of one point at 50 Hz, with its LABELS parameter there twice."""
    header = struct.pack(f"{order}BB5H", 2, 80, 1, 0, 1, 1, 0) + pack_float(-1)
    header += struct.pack(f"{order}2H", 3, 0) + pack_float(50)
    group = struct.pack(f"{order}bb5sHB", 5, -1, b"POINT", 3, 0)
    labels = struct.pack(f"{order}bb6sHb3B4sB", 6, 1, b"LABELS", 11, -1, 2, 4, 1, b"LASI", 0)
    blocks = [
        header,
        bytes([1, 80, 1, processor]) + group + 2 * labels,
        b"".join(map(pack_float, (1.5, -2, 3, 0))),
    ]
    return b"".join(block.ljust(512, b"\0") for block in blocks)


@pytest.mark.parametrize("last", [65_535, 70_000 % 65_536])
def test_a_c3d_whose_frame_count_stuck_or_wrapped_is_read_to_its_end(tmp_path, last):
    start = bytearray(c3d_bytes(84, "<", struct.Struct("<f").pack)[:1024])
    struct.pack_into("<H", start, 8, last)
    values = np.arange(1, 70_001, dtype="<f4")[:, None] * np.float32([1, 1, 1, 0])
    (tmp_path / "a.c3d").write_bytes(start + values.tobytes())
    np.testing.assert_array_equal(mocap.read(tmp_path / "a.c3d").points[:, 0], values[:, :3])


def test_theias_c3d_gives_the_origins_of_its_segments(tmp_path):
    def parameter(name, element, content, *dimensions):
        rest = struct.pack("bB", element, len(dimensions)) + bytes(dimensions) + content + b"\0"
        return struct.pack("bb", len(name), 1) + name + struct.pack("<H", len(rest) + 2) + rest

    segments = [
        f"{s}_{name}_4X4" for name in ("uarm", "larm", "hand", "thigh", "shank", "foot") for s in "lr"
    ]
    joints = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    frames = walk()[:, [w.JOINTS.index(f"{side}_{j}") for j in joints for side in ("left", "right")]]
    values = np.zeros((*frames.shape[:2], 17), "<f4")
    values[..., 12:15], values[7, 0, 16] = frames, -1
    parameters = bytes([1, 80, 1, 84]) + struct.pack("<bb8sHB", 8, -1, b"ROTATION", 3, 0)
    parameters += parameter(b"DATA_START", 2, b"\3\0") + parameter(b"RATIO", 2, b"\2\0")
    parameters += parameter(b"LABELS", -1, "".join(s.ljust(12) for s in segments).encode(), 12, 12)
    header = struct.pack("<BB5Hf2Hf", 2, 80, 0, 0, 1, len(frames) // 2, 0, -1, 3, 0, 30)
    content = header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + values.tobytes()
    (tmp_path / "a.c3d").write_bytes(content)
    assert np.argwhere(np.isnan(mocap.read(tmp_path / "a.c3d").points[..., 0])).tolist() == [[7, 0]]
    error = mocap.fit_file(tmp_path / "a.c3d").coefficients - built_in().coefficients[0]
    assert np.abs(w.terms(error)[:, w.LEFT_HIP :]).max() < 2
    assert abs(error[-1]) < 0.01
    (tmp_path / "a.c3d").write_bytes(content[:-2000])
    with pytest.raises(InvalidInputError, match="truncated"):
        mocap.read(tmp_path / "a.c3d")


def dec_float(value):
    packed = struct.pack("<f", 4 * value)
    return packed[2:] + packed[:2]


@pytest.mark.parametrize(
    "writer", [(84, "<", struct.Struct("<f").pack), (85, "<", dec_float), (86, ">", struct.Struct(">f").pack)]
)
def test_c3d_from_intel_dec_and_mips_computers(tmp_path, writer):
    (tmp_path / "a.c3d").write_bytes(c3d_bytes(*writer))
    recording = mocap.read(tmp_path / "a.c3d")
    assert (recording.names, recording.rate_hz) == (("LASI",), 50)
    assert recording.points.tolist() == [[[1.5, -2, 3]]]


@pytest.mark.parametrize("suffix", [".c3d", ".bvh", ".trc", ".csv", ".tsv"])
def test_every_format_gives_the_walker_and_names_truncation(tmp_path, suffix):
    path = write_recording(tmp_path / f"walk{suffix.upper()}", 3)
    assert np.abs(mocap.fit_file(path).coefficients - built_in().coefficients[3]).max() < 20
    content = path.read_bytes()
    for kept in (len(content) * 2 // 3, 300):
        path.write_bytes(content[:kept])
        with pytest.raises(InvalidInputError, match="truncated"):
            mocap.fit_file(path)


def test_oversized_files_are_refused_unread(tmp_path):
    with (tmp_path / "a.c3d").open("wb") as file:
        file.truncate(300_000_000)
    with pytest.raises(TooLargeError, match="limit is 200 MB"):
        mocap.fit_file(tmp_path / "a.c3d")
    (tmp_path / "a.bvh").write_text(BVH.replace("Frames: 1", "Frames: 999999999") % "")
    with pytest.raises(TooLargeError, match="999,999,999 frames"):
        mocap.fit_file(tmp_path / "a.bvh")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt"])
def test_trojes_matrix_is_written_and_read(tmp_path, suffix):
    walker, path = built_in().walkers[7], tmp_path / f"matrix{suffix}"
    mocap.write_matrix(path, walker.coefficients, walker.speed_m_s)
    matrix = np.loadtxt(path, delimiter="," if suffix == ".csv" else None)
    assert matrix.shape == (46, 5)
    assert matrix[30 + w.LEFT_KNEE] == pytest.approx(w.terms(walker.coefficients)[:, w.LEFT_KNEE, 2])
    period = 2 * np.pi / walker.coefficients[-1]
    assert matrix[45] == pytest.approx([120 * period, 1, walker.speed_m_s * 1000 / 120, 0, 0])
    fit = mocap.fit_file(path)
    assert fit.coefficients == pytest.approx(walker.coefficients, abs=1e-5)
    assert (fit.speed_m_s, fit.notes) == (pytest.approx(walker.speed_m_s), ())


def test_a_matrix_in_another_phase_is_aligned(tmp_path):
    coefficients = built_in().coefficients[7]
    mocap.write_matrix(tmp_path / "matrix.csv", w.shift_phase(coefficients, 2.0), None)
    assert mocap.fit_file(tmp_path / "matrix.csv").coefficients == pytest.approx(coefficients, abs=0.05)


@pytest.fixture(scope="module")
def sound_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    for suffix in (".c3d", ".bvh", ".trc", ".csv"):
        write_recording(folder / f"a{suffix}", seconds=1.4, rate=25)
    (folder / "a.asf").write_text(ASF)
    (folder / "a.amc").write_text(AMC)
    mocap.write_matrix(folder / "a.txt", built_in().coefficients[0], 1.2)
    return {path.suffix: path.read_bytes() for path in folder.iterdir()}


AWKWARD = [
    b"",
    b"nan",
    b"1e308",
    b"-",
    b"0",
    b"9" * 30,
    b"\n",
    b"\t",
    b",",
    b'"',
    b"}",
    b"{",
    b"\0",
    b"\xff\xff",
]


@pytest.mark.parametrize("suffix", [".c3d", ".bvh", ".trc", ".csv", ".asf", ".amc", ".txt"])
@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, 30) | st.integers(0, 1200) | st.integers(0, 20_000),
            st.none() | st.integers(0, 40),
            st.sampled_from(AWKWARD) | st.binary(max_size=4),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_damaged_file_is_fitted_or_refused_but_never_crashes(tmp_path, sound_files, suffix, edits):
    content = bytearray(sound_files[suffix])
    for place, n_removed, inserted in edits:
        start = place % max(len(content), 1)
        content[start : start + (len(inserted) if n_removed is None else n_removed)] = inserted
    for other in (".asf", ".amc"):
        (tmp_path / f"a{other}").write_bytes(sound_files[other])
    (tmp_path / f"a{suffix}").write_bytes(content)
    try:
        fit = mocap.fit_file(tmp_path / f"a{'.amc' if suffix == '.asf' else suffix}")
    except EigenwalkerError:
        return
    assert np.isfinite(fit.coefficients).all()


def test_bvh_position_channels_left_at_zero_keep_the_offset(tmp_path):
    channels = "CHANNELS 4 Xposition Yposition Zposition Zrotation"
    joints = f"ROOT A\n{{\nOFFSET 0 0 0\n{channels}\nJOINT B\n{{\nOFFSET 2 0 0\n{channels}\n}}\n}}"
    frames = "0 5 0 90 0 0 0 0\n" * 1500  # More than are computed at once.
    (tmp_path / "a.bvh").write_text(f"HIERARCHY\n{joints}\nMOTION\nFrames: 1500\nFrame Time: 0.01\n{frames}")
    np.testing.assert_allclose(mocap.read(tmp_path / "a.bvh").points[:, 1], [[0, 7, 0]] * 1500, atol=1e-5)
