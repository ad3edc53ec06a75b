"""From a manifest or a folder to the list of trials, each with its person."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from eigenwalker import mocap
from eigenwalker.errors import EigenwalkerError, InvalidInputError
from eigenwalker.mocap.files import TABLE_SUFFIXES
from eigenwalker.sets.attributes import one_spelling
from eigenwalker.sets.files import Folder, readable
from eigenwalker.sets.manifest import (
    Plan,
    Trial,
    cells_of,
    check_count,
    described,
    file_column,
    is_recording,
    person_column,
    plan_manifest,
    read_people_table,
    rows_with,
)
from eigenwalker.spreadsheet import Sheet
from eigenwalker.text import fold

TABLE_NAMES = re.compile("manifest|participants|people|subjects|trials", re.IGNORECASE)
# More tables than this in one folder are recordings, and only a telling name marks a manifest among them.
MAX_TABLES_TRIED = 5
BY_PLACE = "Each sub-folder was taken as one person, and each file outside them as a person of its own."
MAPPING_FILE = Path("mapping.toml")


def plan(path: Path, options: mocap.Options, root: Path | None = None) -> Plan:
    """`path` is a folder or a table. A table's files are under `root`, by default the table's own folder."""
    if path.is_dir():
        return plan_folder(Folder(path), options)
    if path.is_file() and is_recording(path.name) and path.suffix.lower() not in TABLE_SUFFIXES:
        raise InvalidInputError(f"{path.name} is one recording: give a manifest, a folder or a zip of them.")
    if root is not None and not root.is_dir():
        raise InvalidInputError(f"The folder {root} does not exist.", field="root")
    table, folder = read_people_table(path), Folder(root or path.parent)
    if (files := file_column(table)) is not None:
        return plan_manifest(table, files, folder, options)
    if person_column(table) is not None:
        if found := _plan_files(folder, options, table):
            return found
        raise InvalidInputError(
            f"{table.name} has no column 'file', and no folder or recording is named after one of its people."
        )
    columns = ", ".join(repr(name[:40]) for name in table.header[:8])
    raise InvalidInputError(f"{table.name} has no column 'file' that names the recordings, only {columns}.")


def plan_folder(folder: Folder, options: mocap.Options) -> Plan:
    """By the manifest at the folder's top if there is one, and otherwise by how the files lie."""
    folder = _unwrapped(folder)
    if options.mapping is None and MAPPING_FILE in folder.files:
        options = replace(options, mapping=folder.root / MAPPING_FILE)
    tables = _tables(folder)
    manifests = [(table, files) for table in tables if (files := file_column(table)) is not None]
    if len(manifests) > 1:
        names = " and ".join(table.name for table, _ in manifests)
        raise InvalidInputError(f"{names} each list recordings: name the one to use manifest.")
    if manifests:
        found = plan_manifest(*manifests[0], folder, options)
        return replace(
            found, notes=[f"The recordings are those listed in {manifests[0][0].name}.", *found.notes]
        )
    described_plans = (_plan_files(folder, options, t) for t in tables if person_column(t) is not None)
    if by_files := next(filter(None, described_plans), None) or _plan_files(folder, options, None):
        return by_files
    raise InvalidInputError(
        f"There are no recordings here: no file ends in {', '.join(sorted(mocap.SUFFIXES))}."
    )


def _unwrapped(folder: Folder) -> Folder:
    """Zipping a folder puts everything one level down."""
    while True:
        tops = {
            file.parent.parts[:1] for file in folder.files if is_recording(file.name) or file == MAPPING_FILE
        }
        if len(tops) != 1 or tops == {()}:
            return folder
        folder = replace(folder, root=folder.root.joinpath(*tops.pop()))


def _tables(folder: Folder) -> list[Sheet]:
    paths = [file for file in folder.files if len(file.parts) == 1 and file.suffix.lower() in TABLE_SUFFIXES]
    if named := [path for path in paths if path.stem.casefold() == "manifest"]:
        return [read_people_table(folder.root / path) for path in named]
    if len(paths) > MAX_TABLES_TRIED:
        paths = [path for path in paths if TABLE_NAMES.search(path.stem)][:MAX_TABLES_TRIED]
    tables = []
    for path in paths:
        try:
            tables.append(read_people_table(folder.root / path))
        except EigenwalkerError:
            if TABLE_NAMES.fullmatch(path.stem):
                raise
    return tables


def _plan_files(folder: Folder, options: mocap.Options, people: Sheet | None) -> Plan | None:
    """None if there are no recordings, or if the table of `people` is about none of them."""
    files = [file for file in folder.files if is_recording(file.name)]
    if people is not None:
        files = [file for file in files if len(file.parts) > 1 or not people.name.startswith(readable(file))]
    check_count(len(files))
    trials = [_by_place(folder, file, options) for file in files]
    if people is None:
        return Plan(trials, [BY_PLACE]) if trials else None

    people = rows_with(people, person_column(people))
    names = cells_of(people, person_column(people))
    rows = {_name_key(name): row for row, name in enumerate(names)}
    stems = Counter(stem for _, stem in {(file.parent, file.stem) for file in files})
    matches = [_row_for(file, rows, by_stem=stems[file.stem] == 1) for file in files]
    if all(row is None for row in matches):
        return None
    if twice := next((name for row, name in enumerate(names) if rows[_name_key(name)] != row), None):
        raise InvalidInputError(f"{people.name} lists {twice!r} twice, and has no column 'file' to tell why.")
    attributes, notes = described(people)
    sources = one_spelling(cells_of(people, people.find("source")))
    trials = [
        trial
        if row is None
        else Trial(trial.file, names[row], trial.path, options, sources[row], attributes[row])
        for trial, row in zip(trials, matches, strict=True)
    ]
    found = f"People and their attributes come from {people.name}."
    if n_unknown := matches.count(None):
        found += f" It is silent on {n_unknown} of the {len(files)} files. {BY_PLACE}"
    return Plan(trials, [found, *notes])


def _by_place(folder: Folder, file: Path, options: mocap.Options) -> Trial:
    outermost, *deeper = readable(file).split("/")
    person = outermost if deeper else Path(outermost).stem
    return Trial(readable(file), person, folder.root / file, options, by_folder=bool(deeper))


def _name_key(name: str) -> tuple[str, ...]:
    """Words and numbers, without the leading zeros that spreadsheets drop."""
    return tuple(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", fold(name)))


def _row_for(file: Path, rows: dict[tuple[str, ...], int], *, by_stem: bool) -> int | None:
    """The person after whom one of the file's folders is named, or with whose name the file's begins.

    A name that recurs in other folders, such as 1.c3d, numbers a trial, so it does not go `by_stem`.
    """
    *candidates, stem = map(_name_key, readable(file.with_suffix("")).split("/"))
    if by_stem:
        candidates += [stem[:length] for length in range(len(stem), 0, -1)]
    return next((rows[key] for key in candidates if key in rows), None)
