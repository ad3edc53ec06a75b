"""Finds each point's columns in the rows above a table's numbers.

They are named in one row (`LKNE_x`), in two (`LKNE` above `X`, `Y`, `Z`), or by a list (TRC's `Frame#`, or
`MARKER_NAMES`); or else the table is long, with one row for each frame and point.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.units import named_unit
from eigenwalker.spreadsheet import column_key, is_missing

MAX_HEADER_LENGTH = 200
LENGTH_UNIT = r"(?:[\s_]*[(\[]?(?P<unit>mm|cm|m|in)[)\]]?)?"
BARE_AXIS = re.compile(rf"(?:pos(?:ition)?[\s._]?)?(?P<axis>[xyz])\d*{LENGTH_UNIT}", re.IGNORECASE)
NAMED_AXES = (
    re.compile(
        r"(?P<name>.+?)(?:[\s._:-]pos|[\s._:-]?position)?"
        rf"[\s._:(\[-]*(?P<axis>[xyz])(?:position|[)\]])?{LENGTH_UNIT}",
        re.IGNORECASE,
    ),
    re.compile(
        r"(?P<axis>[xyz])[\s._:-]+(?P<name>.+?)(?:[\s_]+[(\[]?(?P<unit>mm|cm|m)[)\]]?)?", re.IGNORECASE
    ),
)
POINT_KEYS = ("joint", "marker", "point", "name", "label", "jointname", "markername", "landmark")
Head = list[list[str]]


@dataclass(frozen=True)
class PointColumns:
    """Where things are: `columns` has x, y and z for each name, and `keys` names the other columns."""

    names: list[str]
    columns: list[int]
    keys: list[str]
    unit: str | None = None

    def find(self, keys: tuple[str, ...]) -> int | None:
        return next((self.keys.index(key) for key in keys if key in self.keys), None)


def names_points(cells: list[str]) -> bool:
    return column_key(cells[0]) == "markernames" or cells[0].lower() == "frame#" or _names_axes(cells)


def _names_axes(cells: list[str]) -> bool:
    return bool(_bare_triples(cells) or _named_columns(cells).names)


def _bare_triples(cells: list[str]) -> list[int]:
    """The first column of each X, Y, Z. With a W beside them they are a rotation."""
    axes = "".join(match["axis"].lower() if (match := BARE_AXIS.fullmatch(c)) else "." for c in cells)
    starts = [match.start() for match in re.finditer("xyz", axes)]
    return [start for start in starts if cells[start + 3 : start + 4] != ["W"]]


def _named_columns(cells: list[str]) -> PointColumns:
    best = PointColumns([], [], [])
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
            best = PointColumns(names, columns, [column_key(cell) for cell in cells], unit)
    return best


def find_layout(head: Head, first_row: list[str]) -> PointColumns:
    for cells, below in pairwise([*head, []]):
        is_trc = cells[0].lower() == "frame#" or (column_key(cells[0]) == "frame" and "X1" in below)
        if is_trc and not _names_axes(cells):
            return _trc_columns(cells)
    listed = next((cells[1:] for cells in head if column_key(cells[0]) == "markernames"), None)
    index = max(i for i, cells in enumerate(head) if names_points(cells))
    cells = head[index]
    keys = [column_key(cell) for cell in cells]
    unit = "mm" if listed else next((c for below in head[index + 1 :] for c in below if named_unit(c)), None)
    if listed is not None and cells[1:] == listed:
        return _unnamed_columns(list(filter(None, listed)), first_row)
    if not (starts := _bare_triples(cells)):
        named = _named_columns(cells)
        return PointColumns(named.names, named.columns, keys, named.unit or unit)
    unit = unit or next(m["unit"] for cell in cells if (m := BARE_AXIS.fullmatch(cell)))
    if len(starts) == 1 and set(keys) & set(POINT_KEYS):
        return PointColumns([], [starts[0] + axis for axis in range(3)], keys, unit)
    if not index:
        raise InvalidInputError("The table has columns X, Y and Z, but no row of point names above them.")
    return _names_above(head[:index], keys, starts, unit)


def _names_above(head: Head, keys: list[str], starts: list[int], unit: str | None) -> PointColumns:
    """`head` ends above the row of axes, whose cells have these `keys` and an X in each of `starts`."""
    above = head[-1]
    if len(head) >= 3 and {"Position", "Rotation"} & set(head[-1]):
        # Motive has a row of names and one of IDs, and then tells positions from rotations.
        starts = [start for start in starts if head[-1][start : start + 1] != ["Rotation"]]
        above = next((row for row in head[::-1] if "name" in map(column_key, row[:2])), head[-3])
        if not starts:
            raise InvalidInputError("The table holds rotations, but no positions: export those too.")
    names = ["".join(above[s : s + 1]) or "".join(above[s : s + 3]) for s in starts]
    if not any(keys[: starts[0]]):
        keys = [column_key(cell) for cell in above[: starts[0]]]
    if not any(names):
        raise InvalidInputError("The table has columns X, Y and Z, but no point names above them.")
    return PointColumns(names, [start + axis for start in starts for axis in range(3)], keys, unit)


def _trc_columns(cells: list[str]) -> PointColumns:
    """Programs pad the names and the axes in many ways, but the positions follow the frame and the time."""
    time = next((column for column, cell in enumerate(cells[:4]) if cell.lower().startswith("time")), 1)
    named = [c for c in range(time + 1, len(cells)) if cells[c] not in ("", cells[c - 1])]
    if not named:
        raise InvalidInputError("The TRC file names no markers after its frame and time.")
    # Where the names stand three columns apart, a longer space is a marker without a name.
    aligned = len({column % 3 for column in named}) == 1
    points = [(column - time - 1) // 3 for column in named] if aligned else range(len(named))
    columns = [2 + 3 * point + axis for point in points for axis in range(3)]
    return PointColumns([cells[column] for column in named], columns, ["frame", column_key(cells[time])])


def _unnamed_columns(names: list[str], first_row: list[str]) -> PointColumns:
    """Qualisys may put frame, time and time code first, and a type after each marker, and not say so."""
    width = 4 if any(cell[:1].isalpha() and not is_missing(cell) for cell in first_row) else 3
    keys = ["frame", "time"] if len(first_row) >= width * len(names) + 2 else []
    first = len(keys) + any(":" in cell for cell in first_row[2:3])
    columns = [first + width * point + axis for point in range(len(names)) for axis in range(3)]
    return PointColumns(names, columns, keys, "mm")
