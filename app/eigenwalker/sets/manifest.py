"""A manifest: a table with one row a recording, which names its file, its person and any attributes."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.sets.attributes import Attributes, one_spelling, read_attributes
from eigenwalker.sets.files import Folder, readable
from eigenwalker.spreadsheet import Sheet, column_key, is_missing, read_file, read_table

MAX_MANIFEST_BYTES = 5_000_000
MAX_RECORDINGS = 5000
FILE_COLUMNS = ("file", "file_name", "file_path", "path", "recording")
# Whichever of these is not the person's column may still name people, so none becomes an attribute.
PERSON_COLUMNS = (
    "person", "person_id", "participant", "participant_id", "subject", "subject_id", "patient_id",
    "walker", "id", "name", "first_name", "last_name", "surname",
)  # fmt: skip
SETTING_COLUMNS = ("source", "units", "rate_hz", "asf", "marker_prefix")


@dataclass(frozen=True)
class Trial:
    """One recording. `file` is its name for the user, and `problem` says why it cannot even be tried.

    With `by_folder`, `person` is only the name of the outermost folder that the file lies in.
    """

    file: str
    person: str
    path: Path
    options: mocap.Options
    source: str = ""
    attributes: Attributes = field(default_factory=dict)
    problem: str | None = None
    by_folder: bool = False


@dataclass(frozen=True)
class Plan:
    trials: list[Trial]
    notes: list[str]


def check_count(n_recordings: int) -> None:
    if n_recordings > MAX_RECORDINGS:
        raise TooLargeError(f"There are {n_recordings:,} recordings; the limit is {MAX_RECORDINGS:,} a set.")


def is_recording(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in mocap.SUFFIXES


def read_people_table(path: Path) -> Sheet:
    content = read_file(path, MAX_MANIFEST_BYTES)
    name = readable(Path(path.name))
    return read_table(content, name, expect=FILE_COLUMNS + PERSON_COLUMNS, max_bytes=10 * MAX_MANIFEST_BYTES)


def file_column(table: Sheet) -> int | None:
    """Found by its name or, in any language, by holding names of recordings."""
    named = table.find(*FILE_COLUMNS)
    holding = (
        column
        for column in range(len(table.header))
        if 2 * sum(map(is_recording, table.text(column))) > len(table.rows)
    )
    return next(holding, None) if named is None else named


def person_column(table: Sheet) -> int | None:
    return table.find(*PERSON_COLUMNS)


def cells_of(table: Sheet, column: int | None) -> list[str]:
    return [""] * len(table.rows) if column is None else table.text(column)


def rows_with(table: Sheet, *columns: int | None) -> Sheet:
    """Without the rows that fill none of these columns, such as units under the header."""
    cells = zip(table.rows, *(cells_of(table, column) for column in columns), strict=True)
    if not (rows := tuple(row for row, *filled in cells if any(filled))):
        raise InvalidInputError(f"{table.name} names no file and no person.")
    return replace(table, rows=rows)


def described(table: Sheet, files: int | None = None) -> tuple[list[Attributes], list[str]]:
    """Each row's attributes, and notes."""
    reserved = {column_key(name) for name in FILE_COLUMNS + PERSON_COLUMNS + SETTING_COLUMNS}
    taken = [column for column, name in enumerate(table.header) if column_key(name) in reserved]
    return read_attributes(table, [files, *taken])


def plan_manifest(table: Sheet, files: int, folder: Folder, options: mocap.Options) -> Plan:
    if is_recording(table.header[files]):
        raise InvalidInputError(
            f"{table.name} needs a first row that names its columns, such as person,file."
        )
    check_count(len(table.rows))
    table = rows_with(table, files, person_column(table))
    attributes, notes = described(table, files)
    people = one_spelling(
        ["" if is_missing(cell) else cell for cell in cells_of(table, person_column(table))]
    )
    sources, units, _, skeletons, prefixes = (cells_of(table, table.find(name)) for name in SETTING_COLUMNS)
    sources = one_spelling(sources)
    rate_column = table.find("rate_hz")
    rates = [0.0] * len(people) if rate_column is None else table.numbers([rate_column])[:, 0].tolist()

    trials = []
    for row, file in enumerate(table.text(files)):
        own = replace(
            options,
            units=units[row] or options.units,
            rate_hz=rates[row] if rates[row] > 0 else options.rate_hz,
            subject=prefixes[row] or None,
        )
        label = file[:500] or f"line {table.rows[row].line}"
        trial = Trial(label, people[row] or label, folder.root, own, sources[row], attributes[row])
        trials.append(_located(trial, folder, file, skeletons[row]))
    if n_nameless := people.count(""):
        notes.append(f"Rows that name no person ({n_nameless} of {len(people)}) are one walker each.")
    return Plan(trials, notes)


def _located(trial: Trial, folder: Folder, file: str, skeleton: str) -> Trial:
    if not file:
        return replace(trial, problem="The row names no file.")
    try:
        trial = replace(trial, path=folder.locate(file, within=trial.person))
    except InvalidInputError as error:
        return replace(trial, problem=str(error))
    try:
        return replace(
            trial, options=replace(trial.options, asf=folder.locate(skeleton) if skeleton else None)
        )
    except InvalidInputError as error:
        return replace(trial, problem=f"Its skeleton {skeleton[:200]}: {error}")
