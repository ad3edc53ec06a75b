"""The recordings to fit, and what the rows of a table say about each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.sets import matching
from eigenwalker.sets.answers import Interview
from eigenwalker.sets.attribute_columns import Attribute, one_spelling, read_attributes
from eigenwalker.sets.attributes import Value
from eigenwalker.sets.files import Folder, is_recording
from eigenwalker.sets.inventory import check_count
from eigenwalker.spreadsheet import Sheet, is_missing
from eigenwalker.text import fold

SETTING_COLUMNS = ("source", "units", "rate_hz", "asf", "marker_prefix", "sheet")


@dataclass
class Take:
    """One recording. `file` is its name for the user, and `problem` says why it cannot even be tried.

    With `by_folder`, `person` is only a folder's name, which the fitted limbs may show to be a group's.
    """

    file: str
    person: str
    path: Path
    options: mocap.Options
    source: str = ""
    attributes: dict[str, Value] = field(default_factory=dict)
    problem: str | None = None
    by_folder: bool = False


@dataclass
class TableUse:
    """A table's columns of `files` and `people`, and its `rows` about each take, if it is used."""

    sheet: Sheet
    wanted: bool
    files: int | None = None
    people: int | None = None
    rows: dict[int, list[int]] = field(default_factory=dict)
    attributes: list[Attribute] = field(default_factory=list)

    def describe(self) -> str:
        name, label = self.sheet.name, self.sheet.label
        roles = [
            f"{label(c)!r} names the {what}"
            for c, what in ((self.files, "files"), (self.people, "people"))
            if c is not None
        ]
        return f"In {name}, {' and '.join(roles)}." if self.rows else f"{name} is not used."


def add_listed(
    use: TableUse, files: int, takes: list[Take], folder: Folder, options: mocap.Options, interview: Interview
) -> None:
    """A take for each row of a manifest, unless an earlier manifest has its file."""
    table = use.sheet
    if is_recording(table.header[files]):
        raise InvalidInputError(
            f"{table.name} needs a first row that names its columns, such as person,file."
        )
    check_count(len(table.rows))
    use.people = matching.person_column(table, files, interview)
    people = one_spelling(["" if is_missing(cell) else cell for cell in _cells(table, use.people)])
    _, units, _, skeletons, prefixes, sheets = (_cells(table, table.find(name)) for name in SETTING_COLUMNS)
    rows = [row for row, file in enumerate(table.text(files)) if file or people[row]]
    rate = table.find("rate_hz")
    listing = replace(table, rows=tuple(table.rows[row] for row in rows))
    rates = [0.0] * len(rows) if rate is None else listing.numbers([rate])[:, 0].tolist()
    earlier = {take.path: index for index, take in enumerate(takes) if not take.problem}
    for row, file, rate_hz in zip(rows, listing.text(files), rates, strict=True):
        own = replace(
            options,
            units=units[row] or options.units,
            rate_hz=rate_hz if rate_hz > 0 else options.rate_hz,
            subject=prefixes[row] or None,
            sheet=sheets[row] or options.sheet,
        )
        take = Take(file[:500] or f"line {table.rows[row].line}", people[row], folder.root, own)
        _locate(take, folder, file, skeletons[row])
        if (index := earlier.get(take.path)) is None:
            index = len(takes)
            takes.append(take)
        elif take.person and fold(takes[index].person or take.person) != fold(take.person):
            interview.doubt("table", f"{table.name} gives {file} to another person than the table before it.")
        takes[index].person = takes[index].person or take.person
        use.rows[index] = [row]


def _locate(take: Take, folder: Folder, file: str, skeleton: str) -> None:
    take.problem = None if file else "The row names no file."
    about = ""
    try:
        take.path = folder.locate(file, within=take.person) if file else take.path
        about = f"Its skeleton {skeleton[:200]}: "
        take.options = replace(take.options, asf=folder.locate(skeleton) if skeleton else None)
    except InvalidInputError as error:
        take.problem = f"{about}{error}"


def add_attributes(use: TableUse, takes: Sequence[Take], interview: Interview) -> None:
    """Gives the takes their source and attributes. What two tables say differently, both keep."""
    table = use.sheet
    if not use.rows:
        return
    # A row that names nobody is no data, and the first may hold units.
    named = [
        row
        for row, cells in enumerate(zip(_cells(table, use.files), _cells(table, use.people), strict=True))
        if any(cells)
    ]
    units = table.rows[0].cells if named[0] else []
    table = replace(table, rows=tuple(table.rows[row] for row in named))
    place = {row: n for n, row in enumerate(named)}
    settings = SETTING_COLUMNS if use.files is not None else SETTING_COLUMNS[:1]
    taken = [use.files, use.people, *map(table.find, settings)]
    use.attributes = read_attributes(table, units, taken, interview)
    sources = one_spelling(_cells(table, table.find("source")))
    for index, rows in use.rows.items():
        takes[index].source = takes[index].source or sources[place[rows[0]]]
    earlier = {fold(name): name for take in takes for name in take.attributes}
    for attribute in (each for each in use.attributes if each.kind != "ignore"):
        values = {}
        for index, rows in use.rows.items():
            found = {value for row in rows if (value := attribute.values[place[row]]) is not None}
            if len(found) == 1:
                values[index] = found.pop()
        name = earlier.get(fold(attribute.name), attribute.name)
        types = {type(take.attributes[name]) for take in takes if name in take.attributes}
        if any(takes[i].attributes.get(name, v) != v or types - {type(v)} for i, v in values.items()):
            name = f"{table.name.rpartition('#')[2]}: {attribute.name}"
            interview.doubt(
                "table", f"Two tables differ on {attribute.header!r}; the second's is kept as {name!r}."
            )
        attribute.name = name
        for index, value in values.items():
            takes[index].attributes[name] = value


def _cells(table: Sheet, column: int | None) -> list[str]:
    return [""] * len(table.rows) if column is None else table.text(column)
