import numpy as np
import openpyxl
import pytest

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from tests.support.recordings import RATE_HZ, as_markers, csv_text, frame_numbers, number_rows, trc_text, walk

POINTS = as_markers(walk(seconds=1.5))
STACK = np.stack(list(POINTS.values()), axis=1)
NUMBERS = frame_numbers(POINTS)
TIMES = NUMBERS / RATE_HZ
CSV, TRC = csv_text(POINTS), trc_text(POINTS)


def vicon(title="Trajectories", next_title="Joints"):
    forces = ["Devices", "1000", ",,Plate - Force,,", "Frame,Sub Frame,Fx,Fy,Fz", ",,N,N,N", "1,0,3,4,5", ""]
    names = ",," + ",,,".join(f"Anna:{name}" for name in POINTS) + ",,,"
    head = [title, "60", names, "Frame,Sub Frame" + ",X,Y,Z" * len(POINTS), ",," + "mm," * 60]
    after = ["", next_title, "60", ",,Hip,,", "Frame,Sub Frame,RX,RY,RZ", "1,0,3,4,5", ""]
    return "\n".join(forces + head + number_rows(POINTS, ",", NUMBERS + 1, NUMBERS * 0) + after)


def qualisys(*leading, column_names=False):
    head = [f"NO_OF_FRAMES\t{len(NUMBERS)}", "NO_OF_CAMERAS\t8", "FREQUENCY\t60", "DESCRIPTION\t--"]
    head += ["TIME_STAMP\t2024-04-15, 10:39:38.777\t406646.6", "EVENT\tLHS\t12\t0.2", "DATA_INCLUDED\t3D"]
    head += ["\t".join(["MARKER_NAMES", *POINTS]), "TRAJECTORY_TYPES" + "\tMeasured" * len(POINTS)]
    if column_names:
        head.append(
            "\t".join(["Frame", "Time", *(f"{name} {axis}" for name in POINTS for axis in "XYZ"), ""])
        )
    return "\n".join([*head, *number_rows(POINTS, "\t", *leading), ""])


def qualisys_with_types():
    rows = (f"{n + 1}\t{n / 60}\t00:00:01:{n % 30}" for n in NUMBERS)
    cells = (
        [f"{row}\tMeasured" for row in number_rows({name: track}, "\t")] for name, track in POINTS.items()
    )
    head = qualisys().splitlines()[: -len(NUMBERS)]
    return "\n".join([*head, *map("\t".join, zip(rows, *cells, strict=True)), ""])


def optitrack(name_label="Name"):
    """Each point is a bone, with Euler angles before its position."""

    def row(first, cells):
        return ",".join(["", first, *(cell for cell in cells for _ in "xyzxyz")])

    head = ["Format Version,1.23,Export Frame Rate,60.000000,Length Units,Millimeters", ""]
    head += [row("Type", ["Bone"] * 20), row(name_label, POINTS), row("ID", ["1A"] * 20)]
    head += ["," + (",Rotation" * 3 + ",Position" * 3) * 20, "Frame,Time (Seconds)" + ",X,Y,Z" * 40]
    bones = {name: np.hstack([np.sin(track), track]) for name, track in POINTS.items()}
    return "\n".join([*head, *number_rows(bones, ",", NUMBERS, TIMES), ""])


def long():
    rows = [
        f"{n},{name},{number_rows({name: track[[n]]}, ',')[0]},{n / 60}"
        for name, track in POINTS.items()
        for n in NUMBERS
    ]
    return "\n".join(["frame,marker,x_mm,y_mm,z_mm,time", *rows, ""])


def renamed(pattern, time="time", per_second=1):
    header = ",".join([time, *(pattern.format(n=name, a=axis) for name in POINTS for axis in "xyz")])
    return "\n".join([header, *number_rows(POINTS, ",", TIMES * per_second), ""])


LAYOUTS = {
    "plain": (CSV, None),
    "semicolons and decimal commas": (CSV.replace(",", ";").replace(".", ","), None),
    "title, empty rows and CRLF": ("Walk 3\n\n" + CSV.replace("\n", "\r\n\r\n"), None),
    "units in the names": (renamed("{n} {a} (mm)", "Time (ms)", 1000), 1),
    "axis first": (renamed("{a}_{n}"), None),
    "no separator": (renamed("{n}{a}").upper(), None),
    "Position in the names": (renamed("{n}Position{a}"), None),
    "position after the axis": (renamed("{n}_{a}position"), None),
    "milliseconds, unsaid": (renamed("{n}{a}", "TimeStamp", 1e3), None),
    "microseconds": (renamed("{n}{a}", "timestamp_usec", 1e6), None),
    "Windows ticks": (renamed("{n}{a}", "Timestamp", 1e7), None),
    "long": (long(), 1),
    "TRC": (TRC, 1),
    "TRC under a person's name": ("Name\tAnna\n" + TRC, 1),
    "TRC with spaces": (TRC.replace("\t", " "), 1),
    "TRC with decimal commas": (TRC.replace(".", ","), 1),
    "TRC with one tab between names": (TRC.replace("\t\t\t", "\t"), 1),
    "TRC with its axes one column off": (TRC.replace("\t\tX1", "\tX1"), 1),
    "TRC with two tabs between names": (
        TRC.replace("\t\t\t", "\t\t").replace("Time\t", "Times\t\t").replace("\t\tX1", "\t\t\tX1"),
        1,
    ),
    "TRC with each name three times": (
        TRC.replace("\t\t\t".join(POINTS) + "\t\t", "\t".join(np.repeat(list(POINTS), 3))),
        1,
    ),
    "TRC without its row of axes": (TRC.replace(TRC.split("\n")[4], ""), 1),
    "TRC with padded values": (TRC.replace("60\t60\t90\t20\tmm", " 60\t\t 60\t\t 90\t\t20 mm"), 1),
    "TRC without a camera rate": (TRC.replace("60\t60\t", "60\t\t"), 1),
    "a clock that shows only seconds": (
        "\n".join([CSV.partition("\n")[0], *number_rows(POINTS, ",", (TIMES + 59.25) % 60)]),
        None,
    ),
    "TRC whose header kept an older rate": (TRC.replace("60\t60\t", "120\t120\t"), 1),
    "TRC without times": (
        "\n".join([*TRC.split("\n")[:6], *number_rows(POINTS, "\t", NUMBERS, 0 * TIMES)]),
        1,
    ),
    "Vicon": (vicon(), 1),
    "Vicon with Model Outputs after": (vicon(next_title="Model Outputs"), 1),
    "Vicon's Model Outputs alone": (vicon("Model Outputs"), 1),
    "Qualisys with time codes and types": (qualisys_with_types(), 1),
    "OptiTrack without row labels": (optitrack(""), 1),
    "Qualisys": (qualisys(), 1),
    "Qualisys with times": (qualisys(NUMBERS + 1, TIMES), 1),
    "Qualisys with column names": (qualisys(NUMBERS + 1, TIMES, column_names=True), 1),
    "OptiTrack": (optitrack(), 1),
}


def read_text(tmp_path, text, **options):
    (tmp_path / "walk.csv").write_bytes(text.encode())
    return mocap.read(tmp_path / "walk.csv", mocap.Options(**options))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_points(tmp_path, layout):
    text, mm_per_unit = LAYOUTS[layout]
    recording = read_text(tmp_path, text)
    assert [name.removeprefix("Anna:") for name in recording.names] == list(POINTS)
    np.testing.assert_allclose(recording.points, STACK, atol=0.01)
    assert recording.rate_hz == pytest.approx(RATE_HZ)
    assert recording.mm_per_unit == mm_per_unit


def test_a_workbook_is_read_from_its_sheet_of_positions_or_the_one_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Frame Rate", RATE_HZ])
    for title, stack in {
        "Velocity": np.tile(STACK, (2, 1, 1)),
        "Walk": STACK,
        "Rest": STACK[:40] + 1,
    }.items():
        sheet = book.create_sheet(title)
        for row in [CSV.partition("\n")[0].split(",")[1:], *stack.reshape(len(stack), -1).tolist()]:
            sheet.append(row)
    book.save(tmp_path / "walk.xlsx")
    recording = mocap.read(tmp_path / "walk.xlsx")
    np.testing.assert_allclose(recording.points, STACK)
    assert recording.rate_hz == RATE_HZ
    assert "'Walk' was read" in recording.notes[0]
    chosen = mocap.read(tmp_path / "walk.xlsx", mocap.Options(sheet="rest"))
    np.testing.assert_allclose(chosen.points, STACK[:40] + 1)


@pytest.mark.parametrize(
    "text",
    [TRC.replace("\t90\t", "\t900\t"), optitrack().replace("Length", "Total Exported Frames,900,Length")],
)
def test_a_stale_frame_count_is_noted_if_the_last_row_is_whole(tmp_path, text):
    recording = read_text(tmp_path, text)
    np.testing.assert_allclose(recording.points, STACK, atol=0.01)
    assert "trimmed" in recording.notes[0]
    with pytest.raises(InvalidInputError, match="truncated"):
        read_text(tmp_path, text[:-100] + "\n")


def test_a_given_rate_replaces_a_clock_that_does_not_rise(tmp_path):
    text = "\n".join([CSV.partition("\n")[0], *number_rows(POINTS, ",", TIMES % 0.7)])
    np.testing.assert_allclose(read_text(tmp_path, text, rate_hz=RATE_HZ).points, STACK, atol=0.01)


@pytest.mark.parametrize("blank", [np.nan, 0])
def test_empty_cells_and_zeros_are_gaps(tmp_path, blank):
    points = {name: track.copy() for name, track in POINTS.items()}
    points["LASI"][5] = points["RBHD"][-1] = blank
    missing = np.isnan(read_text(tmp_path, trc_text(points)).points).all(axis=2)
    assert np.argwhere(missing).tolist() == [[5, 0], [len(STACK) - 1, len(POINTS) - 1]]


def test_a_first_frame_of_nulls_is_a_gap(tmp_path):
    first = number_rows(POINTS, "\t")[0]
    points = read_text(tmp_path, qualisys().replace(first, "\t".join(["NULL"] * 60))).points
    assert np.isnan(points[0]).all()
    np.testing.assert_allclose(points[1:], STACK[1:], atol=0.01)


def test_times_of_day_leave_the_rate_to_the_user(tmp_path):
    text = CSV.rstrip().replace("\n", "\n16:01:")
    assert read_text(tmp_path, text).rate_hz is None
    np.testing.assert_allclose(read_text(tmp_path, text, rate_hz=RATE_HZ).points, STACK, atol=0.01)


def test_dropped_rows_keep_the_clock(tmp_path):
    lines = CSV.splitlines()
    recording = read_text(tmp_path, "\n".join(lines[:21] + lines[27:]))
    assert recording.rate_hz == pytest.approx(RATE_HZ)
    assert np.flatnonzero(np.isnan(recording.points[:, 0, 0])).tolist() == list(range(20, 26))
    np.testing.assert_allclose(recording.points[26:], STACK[26:], atol=0.01)


def test_coarsely_rounded_times_are_an_even_clock(tmp_path):
    rows = number_rows(POINTS, ",", (NUMBERS / 120).round(2))
    recording = read_text(tmp_path, "\n".join([CSV.partition("\n")[0], *rows]))
    assert recording.rate_hz == pytest.approx(120, rel=0.01)
    np.testing.assert_allclose(recording.points, STACK, atol=0.01)


def test_a_table_without_times_needs_a_rate(tmp_path):
    text = "\n".join(line.partition(",")[2] for line in CSV.splitlines())
    with pytest.raises(InvalidInputError, match="give the rate"):
        mocap.fit(read_text(tmp_path, text))
    assert mocap.fit(read_text(tmp_path, text, rate_hz=RATE_HZ)).explained_variance > 0.99


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TRC[: len(TRC) // 2], "truncated: its header announces 90 frames"),
        (CSV[:-200], "truncated: it ends in the middle of line 91"),
        (CSV.partition("\n")[0], "no rows of numbers"),
        (CSV + CSV.partition("\n")[2], "do not rise at row 91"),
        ("walker,rating\na,1\n", "no columns of positions"),
        (CSV.replace("\n0.5,", "\n0.5,oops"), "line 32, column 2"),
        (long() + "0,LASI,1,2,3,0\n", "a point twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_table_is_explained(tmp_path, text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_text(tmp_path, text)
