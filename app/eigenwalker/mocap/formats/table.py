"""Tables of positions: TRC, the text exports of Vicon, Qualisys and OptiTrack, and plain CSV, TSV or xlsx.

They differ only in the rows above the numbers, so one reader takes them all.
"""

import re
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.formats.layout import (
    MAX_HEADER_LENGTH,
    POINT_KEYS,
    Head,
    Layout,
    find_layout,
    names_points,
)
from eigenwalker.mocap.formats.timing import evenly_timed, in_seconds, settle_rate
from eigenwalker.mocap.recording import Options, Recording, check_complete, check_size, without_zeros
from eigenwalker.mocap.units import named_unit
from eigenwalker.spreadsheet import Row, column_key, is_number, parse_numbers, read_file, read_rows
from eigenwalker.spreadsheet.rows import JOINER, is_workbook

MAX_HEAD_ROWS, MAX_HEAD_CHARACTERS = 2000, 300_000
TITLE = re.compile(r"[A-Za-z]+(?:\s[A-Za-z]+)?\s*")
FRAME_KEYS = ("frame", "frames", "framenumber", "frameno", "frameindex", "field", "sample")
# Seconds in one unit of a time column, or None where its name does not say.
SECONDS_PER = {
    name + unit: seconds
    for name in ("time", "timestamp")
    for unit, seconds in {
        "s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "usec": 1e-6, "": None,
    }.items()
} | {"t": None, "seconds": 1}  # fmt: skip
# The sections of a Vicon export that have X, Y and Z columns, best first.
VICON_SECTIONS = ("trajectories", "modeloutputs", "devices")
RATE_KEYS = ("datarate", "frequency", "exportframerate", "framerate", "samplerate", "rate", "ratehz", "fps")
COUNT_KEYS = ("numframes", "noofframes", "totalexportedframes")
UNIT_KEYS = ("units", "unit", "lengthunits")


def read(path: Path, options: Options) -> Recording:
    content = read_file(path)
    head, body = _sections(filled_rows(content, path.name))
    settings = _settings(head)
    layout = find_layout(head, body[0].cells)
    announced = _number(settings, COUNT_KEYS)
    if announced is not None:
        # Several programs count one frame too many.
        check_complete(len(body) + (len(body) + 1 == announced), int(announced))
    if not is_workbook(content) and _ends_early(content, body):
        raise InvalidInputError(f"The file is truncated: it ends in the middle of line {body[-1].line}.")

    clocks = {"frame": layout.find(FRAME_KEYS), "time": layout.find(tuple(SECONDS_PER))}
    # A time of day is no number, and leaves the rate to the header or the user.
    of_day = [column for column, cell in enumerate(body[0].cells) if ":" in cell]
    present = {
        clock: column for clock, column in clocks.items() if column is not None and column not in of_day
    }
    check_size(len(body), len(layout.columns) // 3)
    values = parse_numbers(body, [*present.values(), *layout.columns], path.name)
    stamps = dict(zip(present, values.T, strict=False))
    names, points = layout.names, values[:, len(present) :].reshape(len(body), -1, 3)
    if not names:
        names, points, stamps = _widened(body, layout, points[:, 0], stamps)
    time_unit = SECONDS_PER[layout.keys[present["time"]]] if "time" in present else None
    times, notes = in_seconds(stamps.get("time", np.empty(0)), time_unit)
    points, rate = evenly_timed(without_zeros(points), stamps.get("frame"), times)
    rate, rate_notes = settle_rate(_number(settings, RATE_KEYS), rate)
    unit = layout.unit or next((settings[key] for key in UNIT_KEYS if key in settings), "")
    notes = [] if options.rate_hz else notes + rate_notes
    return Recording(tuple(names), points, rate, named_unit(unit), tuple(notes))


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
    if is_number(first) or first.lower() in ("null", "nan"):
        return bool(rest.strip())
    cells = [cell for cell in row.cells[:12] if cell]
    return len(cells) > 2 and sum(map(is_number, cells)) > len(cells) / 2


def _sections(rows: list[Row]) -> tuple[Head, list[Row]]:
    """The rows above the positions, and the positions. Vicon puts other sections before and after them."""
    titles = {column_key(row.joined): index for index, row in enumerate(rows) if _starts_section(row)}
    start = next((titles[title] for title in VICON_SECTIONS if title in titles), 0)
    head: Head = []
    named, room = False, MAX_HEAD_CHARACTERS
    for row in rows[start : start + MAX_HEAD_ROWS]:
        if named and _holds_numbers(row):
            body = takewhile(lambda row: not _starts_section(row), rows[start + len(head) + 1 :])
            return head, [row, *(r for r in body if not r.joined[:5].lower().startswith(("#", "total", "`")))]
        if (room := room - len(row.joined)) < 0:
            break
        head.append(row.cells)
        named = named or names_points(head[-1])
    if named:
        raise InvalidInputError("The file is truncated or empty: no rows of numbers follow its header.")
    raise InvalidInputError(
        "The table has no columns of positions: name them like LKNE_x, LKNE_y and LKNE_z, or put each "
        "point's name above columns X, Y and Z. (Troje's matrix needs exactly 46 rows of 5 numbers.)"
    )


def _starts_section(row: Row) -> bool:
    """Whether a row is a title of one or two words, as in "Model Outputs"."""
    return bool(TITLE.fullmatch(row.joined))


def _settings(head: Head) -> dict[str, str]:
    """What the header says, with each value beside its key, or under it as in TRC."""
    settings = {}
    for cells, below in pairwise([*head, []]):
        keys = [column_key(cell) for cell in cells[:40]]
        if "".join(keys) in VICON_SECTIONS and below:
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
