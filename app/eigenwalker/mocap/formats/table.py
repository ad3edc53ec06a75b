"""Tables of positions: TRC, the text exports of Vicon, Qualisys and OptiTrack, and plain CSV, TSV or xlsx.

They differ only in the rows above the numbers, so one reader takes them all. A point's columns are named
in one row (`LKNE_x`), in two (`LKNE` above `X`, `Y`, `Z`), or by a list (`MARKER_NAMES`); or else the table
is long, with one row for each frame and point.
"""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.formats.timing import evenly_timed
from eigenwalker.mocap.recording import Options, Recording, check_complete, check_size, without_zeros
from eigenwalker.mocap.units import named_unit
from eigenwalker.spreadsheet import Row, column_key, is_number, parse_numbers, read_file, read_rows
from eigenwalker.spreadsheet.rows import JOINER, is_workbook

MAX_HEAD_ROWS, MAX_HEAD_CHARACTERS = 2000, 300_000
MAX_HEADER_LENGTH = 200
UNIT = r"(?:[\s_]*[(\[]?(?P<unit>mm|cm|m|in)[)\]]?)?"
BARE_AXIS = re.compile(rf"(?:pos(?:ition)?[\s._]?)?(?P<axis>[xyz])\d*{UNIT}", re.IGNORECASE)
NAMED_AXES = (
    re.compile(
        rf"(?P<name>.+?)(?:[\s._:-]pos(?:ition)?)?[\s._:(\[-]*(?P<axis>[xyz])[)\]]?{UNIT}", re.IGNORECASE
    ),
    re.compile(
        r"(?P<axis>[xyz])[\s._:-]+(?P<name>.+?)(?:[\s_]+[(\[]?(?P<unit>mm|cm|m)[)\]]?)?", re.IGNORECASE
    ),
)
FRAME_KEYS = ("frame", "frames", "framenumber", "frameno", "frameindex", "field", "sample")
SECONDS_PER = dict.fromkeys(("time", "times", "timesec", "timeseconds", "t", "seconds", "timestamp"), 1.0) | {
    "timems": 0.001, "timestampms": 0.001,
}  # fmt: skip
POINT_KEYS = ("joint", "marker", "point", "name", "label", "jointname", "markername", "landmark")
RATE_KEYS = ("datarate", "frequency", "exportframerate", "framerate", "samplerate", "rate", "ratehz", "fps")
COUNT_KEYS = ("numframes", "noofframes", "totalexportedframes")
UNIT_KEYS = ("units", "unit", "lengthunits")
Head = list[list[str]]


@dataclass(frozen=True)
class Layout:
    """Where things are: `columns` has x, y and z for each name, and `keys` names the other columns."""

    names: list[str]
    columns: list[int]
    keys: list[str]
    unit: str | None = None

    def find(self, keys: tuple[str, ...]) -> int | None:
        return next((self.keys.index(key) for key in keys if key in self.keys), None)


def read(path: Path, options: Options) -> Recording:
    content = read_file(path)
    head, body = _sections(filled_rows(content, path.name))
    settings = _settings(head)
    layout = _layout(head, body[0].cells)
    announced = _number(settings, COUNT_KEYS)
    if announced is not None:
        # Several programs count one frame too many.
        check_complete(len(body) + (len(body) + 1 == announced), int(announced))
    if not is_workbook(content) and _ends_early(content, body):
        raise InvalidInputError(f"The file is truncated: it ends in the middle of line {body[-1].line}.")

    clocks = {"frame": layout.find(FRAME_KEYS), "time": layout.find(tuple(SECONDS_PER))}
    present = {clock: column for clock, column in clocks.items() if column is not None}
    check_size(len(body), len(layout.columns) // 3)
    values = parse_numbers(body, [*present.values(), *layout.columns], path.name)
    stamps = dict(zip(present, values.T, strict=False))
    if "time" in stamps:
        stamps["time"] = stamps["time"] * SECONDS_PER[layout.keys[present["time"]]]
    names, points = layout.names, values[:, len(present) :].reshape(len(body), -1, 3)
    if not names:
        names, points, stamps = _widened(body, layout, points[:, 0], stamps)
    points, rate = evenly_timed(without_zeros(points), stamps.get("frame"), stamps.get("time"))
    unit = layout.unit or next((settings[key] for key in UNIT_KEYS if key in settings), "")
    return Recording(tuple(names), points, _number(settings, RATE_KEYS) or rate, named_unit(unit))


def filled_rows(content: bytes, name: str) -> list[Row]:
    """The rows that are not empty. Those without any separator are split at spaces."""
    return [
        row if JOINER in row.joined else Row(row.line, JOINER.join(row.joined.split()))
        for row in read_rows(content, name)
        if not row.is_empty
    ]


def _holds_numbers(row: Row) -> bool:
    """Whether a row is data: it begins with a number, or has more numbers than words."""
    first, _, rest = row.joined.partition(JOINER)
    if is_number(first):
        return bool(rest.strip())
    cells = [cell for cell in row.cells[:12] if cell]
    return len(cells) > 2 and sum(map(is_number, cells)) > len(cells) / 2


def _sections(rows: list[Row]) -> tuple[Head, list[Row]]:
    """The rows above the positions, and the positions. Vicon puts other sections before and after them."""
    start = next((i for i, row in enumerate(rows) if row.joined[:12].lower() == "trajectories"), 0)
    head: Head = []
    named, room = False, MAX_HEAD_CHARACTERS
    for row in rows[start : start + MAX_HEAD_ROWS]:
        if named and _holds_numbers(row):
            body = takewhile(lambda row: not _starts_section(row), rows[start + len(head) + 1 :])
            return head, [row, *(r for r in body if not r.joined[:5].lower().startswith(("#", "total", "`")))]
        if (room := room - len(row.joined)) < 0:
            break
        head.append(row.cells)
        named = named or _names_points(head[-1])
    if named:
        raise InvalidInputError("The file is truncated or empty: no rows of numbers follow its header.")
    raise InvalidInputError(
        "The table has no columns of positions: name them like LKNE_x, LKNE_y and LKNE_z, or put each "
        "point's name above columns X, Y and Z. (Troje's matrix needs exactly 46 rows of 5 numbers.)"
    )


def _starts_section(row: Row) -> bool:
    return row.joined[0].isalpha() and JOINER not in row.joined.strip()


def _names_points(cells: list[str]) -> bool:
    return bool(column_key(cells[0]) == "markernames" or _bare_triples(cells) or _named_columns(cells).names)


def _bare_triples(cells: list[str]) -> list[int]:
    """The first column of each X, Y, Z. With a W beside them they are a rotation."""
    axes = "".join(match["axis"].lower() if (match := BARE_AXIS.fullmatch(c)) else "." for c in cells)
    starts = [match.start() for match in re.finditer("xyz", axes)]
    return [start for start in starts if cells[start + 3 : start + 4] != ["W"]]


def _named_columns(cells: list[str]) -> Layout:
    best = Layout([], [], [])
    for pattern in NAMED_AXES:
        axes: dict[str, dict[str, int]] = {}
        unit = None
        for column, cell in enumerate(cells):
            if match := pattern.fullmatch(cell[:MAX_HEADER_LENGTH]):
                axes.setdefault(match["name"], {}).setdefault(match["axis"].lower(), column)
                unit = unit or match["unit"]
        names = [name for name, columns in axes.items() if len(columns) == 3]
        if len(names) > len(best.names):
            columns = [axes[name][axis] for name in names for axis in "xyz"]
            best = Layout(names, columns, [column_key(cell) for cell in cells], unit)
    return best


def _layout(head: Head, first_row: list[str]) -> Layout:
    listed = next((cells[1:] for cells in head if column_key(cells[0]) == "markernames"), None)
    index = max(i for i, cells in enumerate(head) if _names_points(cells))
    cells = head[index]
    keys = [column_key(cell) for cell in cells]
    unit = "mm" if listed else next((c for below in head[index + 1 :] for c in below if named_unit(c)), None)
    if listed is not None and cells[1:] == listed:
        # Qualisys without its row of column names: any frame and time come first, and nothing says so.
        names = list(filter(None, listed))
        n_leading = 2 if len(first_row) - first_row[::-1][:1].count("") == 3 * len(names) + 2 else 0
        columns = list(range(n_leading, n_leading + 3 * len(names)))
        return Layout(names, columns, ["frame", "time"][:n_leading], unit)
    if not (starts := _bare_triples(cells)):
        named = _named_columns(cells)
        return Layout(named.names, named.columns, keys, named.unit or unit)
    unit = unit or next(m["unit"] for cell in cells if (m := BARE_AXIS.fullmatch(cell)))
    if len(starts) == 1 and set(keys) & set(POINT_KEYS):
        return Layout([], [starts[0] + axis for axis in range(3)], keys, unit)
    if not index:
        raise InvalidInputError("The table has columns X, Y and Z, but no row of point names above them.")
    above = next((row for row in head[:index] if "name" in map(column_key, row[:2])), head[index - 1])
    if keys[0] == "x1":
        # A TRC file with spaces for tabs: the empty cells are gone, so only the order is left.
        names, starts, keys = above[2:], [start + 2 for start in starts], []
    else:
        names = [
            "".join(above[start : start + 3][:1]) or "".join(above[start : start + 3]) for start in starts
        ]
    if not any(keys[: starts[0]]):
        keys = [column_key(cell) for cell in above[: starts[0]]]
    points = list(zip(names, starts, strict=False))
    if not points:
        raise InvalidInputError("The table has columns X, Y and Z, but no point names above them.")
    return Layout(
        [name for name, _ in points], [s + axis for _, s in points for axis in range(3)], keys, unit
    )


def _settings(head: Head) -> dict[str, str]:
    """What the header says, with each value beside its key, or under it as in TRC."""
    settings = {}
    for cells, below in pairwise([*head, []]):
        keys = [column_key(cell) for cell in cells[:40]]
        if keys[0] == "trajectories" and below:
            settings["rate"] = below[0]
        elif "datarate" in keys:
            settings |= dict(zip(keys, below, strict=False))
        else:
            settings = dict(zip(keys, cells[1:], strict=False)) | settings
    return settings


def _number(settings: dict[str, str], keys: tuple[str, ...]) -> float | None:
    texts = (settings.get(key, "").replace(",", ".") for key in keys)
    return next((float(text) for text in texts if re.fullmatch(r"[0-9]{1,12}(\.[0-9]*)?", text)), None)


def _ends_early(content: bytes, body: list[Row]) -> bool:
    *widths, last = (row.joined.rstrip().count(JOINER) for row in body[-20:])
    return b"\n" not in content[-4:] and body[-1].joined.count(JOINER) < min(widths, default=last)


def _widened(
    body: list[Row], layout: Layout, positions: Floats, stamps: dict[str, Floats]
) -> tuple[list[str], Floats, dict[str, Floats]]:
    """A long table's names, its positions with one row a frame, and the frame number and time of each."""
    column = layout.find(POINT_KEYS) or 0
    if not stamps:
        raise InvalidInputError("A table with one row for each point needs a column named frame or time.")
    labels = ["".join(row.cells[column : column + 1])[:MAX_HEADER_LENGTH] for row in body]
    names = {name: index for index, name in enumerate(dict.fromkeys(labels))}
    _, first_rows, frames = np.unique(next(iter(stamps.values())), return_index=True, return_inverse=True)
    check_size(len(first_rows), len(names))
    places = np.ravel_multi_index((frames, [names[label] for label in labels]), (len(first_rows), len(names)))
    if len(np.unique(places)) < len(places):
        raise InvalidInputError("The table gives a point twice for one frame: keep one walk in each file.")
    points = np.full((len(first_rows) * len(names), 3), np.nan)
    points[places] = positions
    return list(names), points.reshape(-1, len(names), 3), {k: v[first_rows] for k, v in stamps.items()}
