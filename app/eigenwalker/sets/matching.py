"""Which column of a table names the files, and which the people. It is proposed from the values."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from eigenwalker.sets.answers import NONE, Grouping, Interview, Option
from eigenwalker.sets.files import is_recording
from eigenwalker.spreadsheet import Sheet, column_key, is_missing
from eigenwalker.text import fold

Key = tuple[str, ...]

# The manual's names for the two columns. They only break ties, and mark the header under a title.
FILE_COLUMNS = ("file", "file_name", "file_path", "path", "recording")
# Whichever of these is not the person's column may still name people, so none becomes an attribute unasked.
PERSON_COLUMNS = (
    "person", "person_id", "participant", "participant_id", "subject", "subject_id", "patient_id",
    "walker", "id", "name", "first_name", "last_name", "surname",
)  # fmt: skip
# Fewer values than this are more likely groups or conditions than people.
MANY_PEOPLE = 4
MOST_TRIALS_EACH = 12


def name_key(name: str) -> Key:
    """Words and numbers, without the leading zeros that spreadsheets drop."""
    return tuple(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", fold(name)))


def common_depth(files: Sequence[str]) -> int:
    """How many leading folders all these files share."""
    parts = zip(*(file.split("/")[:-1] for file in files), strict=False)
    return next((depth for depth, names in enumerate([*parts, ()]) if len(set(names)) != 1), 0)


@dataclass(frozen=True)
class Match:
    """`rows` gives, for a file's position, the rows about it. A `loose` match is by numbers alone."""

    column: int
    rows: dict[int, list[int]]
    loose: bool

    @property
    def n_people(self) -> int:
        return len({rows[0] for rows in self.rows.values()})


class FileNames:
    """The names by which a table may mean each file's person, the likeliest first."""

    def __init__(self, files: Sequence[str], known: Mapping[int, str]) -> None:
        paths = [PurePosixPath(file.replace("\\", "/") or "_") for file in files]
        stems = Counter(stem for _, stem in {(path.parent, path.stem) for path in paths})
        depth = common_depth(files)
        self.exact: dict[Key, dict[int, int]] = defaultdict(dict)
        self.numbered: dict[Key, dict[int, int]] = defaultdict(dict)
        self.prefixes: set[Key] = set()
        for index, path in enumerate(paths):
            # A name that recurs in other folders, such as 1.c3d, numbers a trial.
            stem = name_key(path.stem) if stems[path.stem] == 1 else ()
            own = [name_key(known[index])] if index in known else []
            folders = [name_key(part) for part in path.parent.parts]
            starts = [stem[:length] for length in range(len(stem), 0, -1)]
            inner = [
                key[at : at + n]
                for key in (*folders, stem)
                for n in (2, 1)
                for at in range(len(key))
                if key[at].isalpha()
            ]
            for rank, key in enumerate([*own, *folders, *starts, *inner]):
                self.exact[key].setdefault(index, rank)
            for key in (*own, *folders[depth:], stem):
                if (at := next((at for at, part in enumerate(key) if part.isdecimal()), None)) is not None:
                    self.numbered[key[at : at + 1]][index] = 0
                    self.prefixes |= {key[:at]} - {()}
                    break

    def match(self, table: Sheet, column: int) -> Match:
        keys = [() if is_missing(cell) else name_key(cell) for cell in table.text(column)]
        exact = Match(column, _rows_by_file(keys, self.exact), loose=False)
        numbers = [tuple(filter(str.isdecimal, key)) for key in keys]
        loose = Match(column, _rows_by_file(numbers, self.numbered), loose=True)
        is_better = 2 * loose.n_people >= len(self.numbered) and loose.n_people > 2 * exact.n_people
        return loose if is_better else exact


def _rows_by_file(keys: Sequence[Key], index: Mapping[Key, Mapping[int, int]]) -> dict[int, list[int]]:
    rows: dict[Key, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    found = [(rank, file, key) for key in rows if key for file, rank in index.get(key, {}).items()]
    return {file: rows[key] for _, file, key in sorted(found, reverse=True)}


def answered_column(table: Sheet, option: Option, interview: Interview) -> tuple[bool, int | None]:
    """Whether the user named a column, as `COLUMN` or `TABLE:COLUMN`, and which. "none" is an answer too."""
    keys = [column_key(table.label(column)) for column in range(len(table.header))]
    found: tuple[bool, int | None] = False, None
    for answer in getattr(interview.answers, option):
        key = column_key(answer.removeprefix(f"{table.name}:"))
        if key in keys or key == NONE:
            interview.heeded.add((option, answer))
            found = True, keys.index(key) if key in keys else None
    return found


def file_column(table: Sheet, interview: Interview) -> int | None:
    answered, column = answered_column(table, "file_column", interview)
    if answered:
        return column
    holding = [
        c for c in range(len(table.header)) if 2 * sum(map(is_recording, table.text(c))) > len(table.rows)
    ]
    named = _named(table, FILE_COLUMNS)
    if named is None and len(holding) > 1:
        first, second = (table.label(column) for column in holding[:2])
        interview.doubt(
            "file_column", f"In {table.name}, both {first!r} and {second!r} hold names of recordings."
        )
    return named if named is not None and (named in holding or not holding) else next(iter(holding), None)


def stem_column(table: Sheet, files: Sequence[str]) -> int | None:
    """A column that names the recordings one by one, but without their extensions."""
    stems = {fold(PurePosixPath(file).stem) for file in files}
    for column in range(len(table.header)):
        cells = [fold(re.split(r"[/\\]", cell)[-1]) for cell in table.text(column)]
        if 2 * len(stems & {*cells}) > len(stems) and any(
            _is_grouping(table, c) for c in range(len(table.header)) if c != column
        ):
            return column
    return None


def person_column(table: Sheet, files: int, interview: Interview) -> int | None:
    """In a manifest: the column whose values are in the files' names, or come in runs."""
    answered, column = answered_column(table, "person", interview)
    if answered:
        return column
    names = FileNames(table.text(files), {})
    others = [column for column in range(len(table.header)) if column != files]

    def n_values(column: int) -> int:
        return len(set(_keys(table, column)))

    def is_in_names(column: int) -> bool:
        n_own = sum(row in rows for row, rows in names.match(table, column).rows.items())
        return 2 * n_own > len(table.rows) and n_values(column) >= min(MANY_PEOPLE, len(table.rows) / 2.9)

    named = _named(table, PERSON_COLUMNS)
    if named is not None and (
        column_key(table.header[named]) not in ("id", "name") or n_values(named) < len(_keys(table, named))
    ):
        return named
    in_names = sorted(filter(is_in_names, others), key=n_values, reverse=True)
    repeating = [column for column in in_names if n_values(column) < len(_keys(table, column))]
    in_runs = sorted(
        (c for c in others if c not in in_names and _is_grouping(table, c)), key=n_values, reverse=True
    )
    candidates = [*repeating, *in_runs]
    if not candidates:
        return next(iter(in_names), None) if named is None else named
    best = candidates[0]
    groups = _keys(table, best)
    rivals = [
        c
        for c in candidates[1:]
        if len({*zip(table.text(best), table.text(c), strict=True)}) > n_values(best)
    ]
    if not repeating or rivals or len(groups) > MOST_TRIALS_EACH * n_values(best):
        interview.doubt(
            "person",
            f"In {table.name}, {table.label(best)!r} may name the people: its {n_values(best)} values would "
            f"make {n_values(best)} walkers of {len(table.rows)} recordings.",
        )
    return best


def people_match(table: Sheet, names: FileNames, interview: Interview) -> Match | None:
    """In a table of people: the column whose values tell the most people apart among the files."""
    answered, column = answered_column(table, "person", interview)
    if answered:
        return None if column is None else names.match(table, column)
    named = _named(table, PERSON_COLUMNS)

    def tells_people_apart(match: Match) -> bool:
        """A group's name is in its files' names too, but it stands in many rows."""
        return match.n_people > 1 and len({*_keys(table, match.column)}) * MOST_TRIALS_EACH > len(table.rows)

    matches = [names.match(table, column) for column in range(len(table.header))]
    matches = [m for m in matches if m.rows and (m.column == named or tells_people_apart(m))]
    if not matches:
        return None
    most = max(match.n_people for match in matches)
    good = [match for match in matches if match.n_people >= 0.7 * most]
    best = max(good, key=lambda match: (not match.loose, match.column == named, match.n_people))
    label, cells = table.label(best.column), _keys(table, best.column)
    rivals = [
        m for m in good if m.loose == best.loose and any(best.rows.get(f, r) != r for f, r in m.rows.items())
    ]
    if rivals and best.column != named:
        interview.doubt(
            "person",
            f"In {table.name}, both {label!r} and {table.label(rivals[0].column)!r} fit the files' names.",
        )
    elif best.loose and (len(names.prefixes) > 1 or not all(map(str.isdecimal, cells))):
        interview.doubt("person", f"In {table.name}, {label!r} fits the files' names only by its numbers.")
    elif twice := next((rows for rows in best.rows.values() if len(rows) > 1), None):
        person = table.text(best.column)[twice[0]]
        interview.doubt(
            "person", f"{table.name} lists {person!r} twice in {label!r}, and no column of files tells why."
        )
    return best


def by_place(files: Sequence[str], grouping: Grouping) -> list[str]:
    """Each file's person, where no table says: its folder, the start of its name, or the file itself."""
    depth = common_depth(files)

    def person(file: str) -> str:
        parts, stem = file.split("/"), PurePosixPath(file).stem
        if grouping == "folder":
            return "/".join(parts[: depth + 1]) if len(parts) > depth + 1 else stem
        start = re.match(r"\D*\d+(?=\D)|[^\W_]+", stem) if grouping == "prefix" else None
        return "/".join([*parts[depth:-1], start[0] if start else stem])

    return [person(file) for file in files]


def _named(table: Sheet, names: Sequence[str]) -> int | None:
    keys = [column_key(name) for name in table.header]
    return next((keys.index(key) for name in names if (key := column_key(name)) in keys), None)


def _keys(table: Sheet, column: int) -> list[str]:
    return [fold(cell) for cell in table.text(column) if not is_missing(cell)]


def _is_grouping(table: Sheet, column: int) -> bool:
    """Whether a column repeats as the names of people with several trials do, and scores seldom."""
    cells = _keys(table, column)
    values = set(cells)
    if len(values) == len(cells) or not len(table.rows) / 2 <= len(cells) <= MOST_TRIALS_EACH * len(values):
        return False
    if all(re.fullmatch(r"[^\W\d]+[\W_]*\d[\w-]*", value) for value in values):
        return len(values) > 1
    is_text = not any(value[0].isdigit() or value[0] == "-" for value in values if value)
    in_runs = sum(1 for _ in groupby(cells)) == len(values) <= 0.75 * len(cells)
    even = len(set(Counter(cells).values())) == 1
    return len(values) >= MANY_PEOPLE and (in_runs or even or (is_text and len(values) > len(cells) / 4))
