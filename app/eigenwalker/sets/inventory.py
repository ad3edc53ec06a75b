"""What a folder holds: recordings, tables that may be about them, and the rest."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path

from eigenwalker import mocap
from eigenwalker.errors import EigenwalkerError, InvalidInputError, TooLargeError
from eigenwalker.mocap.files import TABLE_SUFFIXES
from eigenwalker.mocap.matrix import read_matrix
from eigenwalker.sets.files import COMPANION_SUFFIXES, Folder, is_recording, readable
from eigenwalker.sets.matching import FILE_COLUMNS, PERSON_COLUMNS
from eigenwalker.spreadsheet import WORKBOOK_SUFFIXES, Sheet, find_table, read_file, read_sheets

MAX_TABLE_BYTES = 5_000_000
MAX_TABLES = 20
MAX_RECORDINGS = 5000
MAPPING_FILE = Path("mapping.toml")
OTHER_TABLE_SUFFIXES = (".sav", ".dta", ".numbers", ".xlsb", ".rds", ".rdata", ".sas7bdat")
# The fewest coordinates that make a walker. To read each recording twice is slow, so only its end is.
NUMBERS_A_FRAME = 36
TAIL_BYTES = 20_000
NUMBER = re.compile(r"(?<![\w.])\d[\d.]*")
FEW = 5


@dataclass(frozen=True)
class Inventory:
    """Paths are relative to the folder. Each sheet is a table, named `file#sheet` if there are several.

    `unreadable` tables and `others` come with the reason. With `listed_only`, the user named one table, and
    what else lies in the folder is no part of the upload unless the table says so.
    """

    folder: Folder
    recordings: list[Path] = field(default_factory=list)
    tables: list[Sheet] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    mapping: Path | None = None
    listed_only: bool = False


def take_inventory(path: Path, root: Path | None = None, *, confined: bool = False) -> Inventory:
    """`path` is a folder or a table. A table's files are under `root`, by default the table's own folder."""
    if path.is_dir():
        return _of_folder(Folder(path, confined))
    if path.is_file() and is_recording(path.name) and path.suffix.lower() not in TABLE_SUFFIXES:
        raise InvalidInputError(f"{path.name} is one recording: give a manifest, a folder or a zip of them.")
    if root is not None and not root.is_dir():
        raise InvalidInputError(f"The folder {root} does not exist.", field="root")
    tables = _sheets(path, readable(Path(path.name)))
    return Inventory(Folder(root or path.parent), tables=tables, listed_only=True)


def recordings_of(inventory: Inventory) -> list[Path]:
    """A folder is searched only now, as a manifest's own may be a whole disk."""
    return _sorted_out(inventory.folder).recordings if inventory.listed_only else inventory.recordings


def check_count(n_recordings: int) -> None:
    if n_recordings > MAX_RECORDINGS:
        raise TooLargeError(f"There are {n_recordings:,} recordings; the limit is {MAX_RECORDINGS:,} a set.")


def _top_folders(folder: Folder) -> set[tuple[str, ...]]:
    return {file.parent.parts[:1] for file in folder.files if is_recording(file.name) or file == MAPPING_FILE}


def _of_folder(whole: Folder) -> Inventory:
    folder = whole
    # Zipping a folder puts everything one level down.
    while len(tops := _top_folders(folder)) == 1 and tops != {()}:
        folder = replace(folder, root=folder.root.joinpath(*tops.pop()))
    found = _sorted_out(folder)
    for file in whole.files:
        if file.suffix.lower() in OTHER_TABLE_SUFFIXES:
            found.unreadable[readable(file)] = f"{readable(file)} cannot be read: save it as xlsx or CSV."
        elif not is_recording(file.name) and file.suffix.lower() not in COMPANION_SUFFIXES:
            found.others[readable(file)] = "This type of file is neither a recording nor a table."
    if not found.recordings and not found.tables:
        raise InvalidInputError(
            f"There are no recordings here: no file ends in {', '.join(sorted(mocap.SUFFIXES))}."
        )
    return replace(found, mapping=folder.root / MAPPING_FILE if MAPPING_FILE in folder.files else None)


def _sorted_out(folder: Folder) -> Inventory:
    found = Inventory(folder)
    files = [file for file in folder.files if is_recording(file.name)]
    either = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]
    tables = [file for file in either if not _has_frames(folder.root / file, among_few=len(either) <= FEW)]
    found.recordings.extend(filterfalse(set(tables).__contains__, files))
    for place, file in enumerate(sorted(tables, key=lambda file: len(file.parts))):
        name = readable(file)
        if place >= MAX_TABLES:
            found.unreadable[name] = f"Only {MAX_TABLES} of the {len(tables)} tables were read."
            continue
        try:
            found.tables.extend(_sheets(folder.root / file, name))
        except EigenwalkerError as error:
            (found.others if file.suffix.lower() == ".txt" else found.unreadable)[name] = str(error)
    return found


def _sheets(path: Path, name: str) -> list[Sheet]:
    sheets = read_sheets(read_file(path, MAX_TABLE_BYTES), name, max_bytes=10 * MAX_TABLE_BYTES)
    filled = {title: rows for title, rows in sheets.items() if sum(not row.is_empty for row in rows) > 1}
    return [
        find_table(
            rows,
            f"{name}#{title}" if len(filled) > 1 else name,
            expect=FILE_COLUMNS + PERSON_COLUMNS,
            is_text=not title,
        )
        for title, rows in list((filled or sheets).items())[:MAX_TABLES]
    ]


def _has_frames(path: Path, *, among_few: bool) -> bool:
    """Whether a table is a recording. One that is damaged counts, so that the fit can say what is wrong."""
    with suppress(EigenwalkerError, OSError):
        if not 0 < path.stat().st_size <= MAX_TABLE_BYTES:
            return True
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            sheets = read_sheets(path.read_bytes(), path.name, max_bytes=10 * MAX_TABLE_BYTES).values()
            lines = [row.joined for rows in sheets for row in rows[-3:]]
        else:
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - TAIL_BYTES, 0))
                lines = file.read().replace(b"\0", b"").decode("latin-1").splitlines()[-20:]
        widest = max(lines, key=lambda line: len(NUMBER.findall(line)), default="")
        if len(NUMBER.findall(widest)) < NUMBERS_A_FRAME:
            return read_matrix(path, None) is not None or (len(lines) == 20 and among_few and _reads(path))
        # A questionnaire's items are as many as coordinates.
        plain = not among_few and "." in widest and not re.search(r"(?i)(?!nan)\b[a-df-z]", widest)
        return plain or _reads(path)
    return False


def _reads(path: Path) -> bool:
    """Whether it has columns of positions, whatever else it lacks."""
    try:
        mocap.read(path)
    except InvalidInputError as error:
        return error.field in ("rate", "units") or "truncated" in str(error)
    return True
