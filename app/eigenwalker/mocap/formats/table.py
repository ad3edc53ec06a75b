"""Tables of positions: TRC, the text exports of Vicon, Qualisys and OptiTrack, and plain tables or workbooks.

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
    PointColumns,
    find_layout,
    names_points,
)
from eigenwalker.mocap.formats.timing import ClockError, evenly_timed, in_seconds, settle_rate
from eigenwalker.mocap.recording import Options, Recording, check_complete, check_size, without_zeros
from eigenwalker.mocap.units import named_unit
from eigenwalker.spreadsheet import (
    Row,
    choose_sheet,
    column_key,
    is_number,
    parse_numbers,
    read_file,
    read_sheets,
)
from eigenwalker.spreadsheet.rows import JOINER, is_workbook

MAX_HEAD_ROWS, MAX_HEAD_CHARACTERS = 2000, 300_000
MAX_ABOUT_ROWS = 30
NOT_POSITIONS = re.compile("veloc|accel|angle|orient|rotation|force|magnet|of mass", re.IGNORECASE)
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
    sheets = read_sheets(content, path.name)
    # A workbook may keep its frame rate on a sheet of its own.
    about = [row.cells for rows in sheets.values() if len(rows) < MAX_ABOUT_ROWS for row in rows]
    if options.sheet is not None and is_workbook(content):
        title = choose_sheet(sheets, options.sheet, path.name)
        sheets = {title: sheets[title]}
    head, body, layout, notes = _positions_sheet(sheets)
    settings = _settings(head)
    announced = int(_number(settings, COUNT_KEYS) or 0)
    # Several programs count one frame too many.
    stale = len(body) + 1 < announced
    if not is_workbook(content) and _ends_early(body) and (stale or b"\n" not in content[-4:]):
        check_complete(len(body), announced)
        raise InvalidInputError(f"The file is truncated: it ends in the middle of line {body[-1].line}.")
    if stale:
        notes.append(
            f"The header announces {announced:,} frames, but the file holds {len(body):,}; its last row is "
            "whole, so it was taken to be trimmed."
        )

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
    times, time_notes = in_seconds(stamps.get("time", np.empty(0)), time_unit)
    try:
        points, rate = evenly_timed(without_zeros(points), stamps.get("frame"), times)
    except ClockError:
        if not options.rate_hz:
            raise
        rate = None
        notes.append("The frame numbers or times do not rise, so the rows were taken in their order.")
    stated = _number(settings, RATE_KEYS) or _number(_settings(about), ("framerate",))
    rate, rate_notes = settle_rate(stated, rate)
    unit = layout.unit or next((settings[key] for key in UNIT_KEYS if key in settings), "")
    notes += [] if options.rate_hz else time_notes + rate_notes
    return Recording(tuple(names), points, rate, named_unit(unit), tuple(notes))


def _positions_sheet(sheets: dict[str, list[Row]]) -> tuple[Head, list[Row], PointColumns, list[str]]:
    """The fullest sheet that has columns of positions, unless the titles tell better, and a note on it."""
    refusals = []
    for title in sorted(sheets, key=lambda t: (bool(NOT_POSITIONS.search(t)), "position" not in t.lower())):
        try:
            head, body = _sections(filled_rows(sheets[title]))
            layout = find_layout(head, body[0].cells)
        except InvalidInputError as refusal:
            refusals.append(refusal)
            continue
        note = f"Of the workbook's {len(sheets)} sheets, {title!r} was read."
        return head, body, layout, [note] if len(sheets) > 1 else []
    raise refusals[0]


def filled_rows(rows: list[Row]) -> list[Row]:
    """The rows that are not empty. Those without any separator are split at spaces."""
    return [
        row if JOINER in row.joined else Row(row.line, JOINER.join(row.joined.split()))
        for row in rows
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
            # Programs pad either row with tabs or spaces, which moves the values from under their keys.
            names, values = list(filter(None, keys)), " ".join(below).split()
            in_place = len(values) < len(names) and not any(below[len(names) :])
            settings |= dict(zip(keys, below, strict=False) if in_place else zip(names, values, strict=False))
        else:
            settings = dict(zip(keys, cells[1:], strict=False)) | settings
    return settings


def _number(settings: dict[str, str], keys: tuple[str, ...]) -> float | None:
    texts = (settings.get(key, "").replace(",", ".") for key in keys)
    return next((float(text) for text in texts if re.fullmatch(r"[0-9]{1,12}(\.[0-9]*)?", text)), None)


def _ends_early(body: list[Row]) -> bool:
    *widths, last = (row.joined.rstrip().count(JOINER) for row in body[-20:])
    return body[-1].joined.count(JOINER) < min(widths, default=last)


def _widened(
    body: list[Row], layout: PointColumns, positions: Floats, stamps: dict[str, Floats]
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
