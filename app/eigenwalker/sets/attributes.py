"""What a table says about people: numbers where a column holds numbers, and otherwise text."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.spreadsheet import Row, Sheet, column_key, is_missing, is_number, parse_numbers
from eigenwalker.spreadsheet.rows import JOINER
from eigenwalker.text import fold

Value = str | float
Attributes = Mapping[str, Value]

MAX_ATTRIBUTES = 200
MAX_TEXT_LENGTH = 200
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
SEXES = dict.fromkeys(("m", "male", "man"), "male") | dict.fromkeys(("f", "w", "female", "woman"), "female")


def one_spelling(cells: Sequence[str]) -> list[str]:
    """Texts that differ only in case, spacing or a final full stop, each as it was first written."""
    first: dict[str, str] = {}
    return [
        first.setdefault(fold(cell).rstrip("."), " ".join(cell.split())[:MAX_TEXT_LENGTH]) for cell in cells
    ]


def _is_unknown(cell: str) -> bool:
    return is_missing(cell) or SPREADSHEET_ERROR.fullmatch(cell) is not None


def _bare(cells: Sequence[str]) -> list[str]:
    """Unknown cells emptied, and the others without their unit if all have the same, as in "1.62 m"."""
    known = ["" if _is_unknown(cell) else cell for cell in cells]
    units = {re.split(r"\d", cell)[-1] for cell in known if cell}
    unit = units.pop() if len(units) == 1 else ""
    return [cell.removesuffix(unit) for cell in known] if re.search(r"[^\W\d]|[%°]", unit) else known


def read_attributes(table: Sheet, taken: Collection[int | None]) -> tuple[list[Attributes], list[str]]:
    """Each row's values in the named columns that are not `taken`, and notes for the user."""
    columns = [column for column, name in enumerate(table.header) if name and column not in taken]
    if len(columns) > MAX_ATTRIBUTES:
        raise TooLargeError(f"{table.name} has {len(columns):,} attributes; the limit is {MAX_ATTRIBUTES}.")
    values: dict[int, Sequence[Value | None]] = {}
    bare = [_bare(table.text(column)) for column in range(max(columns, default=0) + 1)]
    notes = []
    for column in columns:
        table.find(table.header[column])  # Refuses two columns of one name.
        cells = table.text(column)
        known = [row for row, cell in enumerate(cells) if not _is_unknown(cell)]
        words = [row for row in known if not is_number(bare[column][row])]
        if not words:
            continue
        # Among words, "none" is an answer, as in a column of walking aids.
        values[column] = [None if _is_unknown(t) and fold(t) != "none" else t for t in one_spelling(cells)]
        if 2 * len(words) < len(known):
            notes.append(
                f"{table.header[column]!r} was read as text, because line {table.rows[words[0]].line} holds "
                f"{cells[words[0]][:40]!r}; write only numbers there to get a graded axis."
            )
    numeric = [column for column in columns if column not in values]
    lines = [Row(row.line, JOINER.join(cells)) for row, *cells in zip(table.rows, *bare, strict=True)]
    for column, read in zip(numeric, parse_numbers(lines, numeric, table.name).T.tolist(), strict=True):
        values[column] = [None if math.isnan(number) else number for number in read]
    names = {column: table.header[column][:MAX_TEXT_LENGTH] for column in columns}
    rows: list[Attributes] = [
        {name: value for column, name in names.items() if (value := values[column][row]) is not None}
        for row in range(len(table.rows))
    ]
    return rows, notes


def agreed(used: Sequence[Attributes], others: Sequence[Attributes]) -> tuple[Attributes, list[str]]:
    """One person's attributes from the rows of their trials, and the names on which those rows disagree.

    Rows whose trials were not used only fill in what the used ones leave empty.
    """
    found: dict[str, set[Value]] = {}
    for rows in (others, used):
        for name in names_in(rows):
            found[name] = {row[name] for row in rows if name in row}
    disputed = [name for name, values in found.items() if len(values) > 1]
    return {name: values.pop() for name, values in found.items() if name not in disputed}, disputed


def names_in(rows: Iterable[Attributes]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def find_attribute(names: Sequence[str], wanted: str) -> str:
    for name in names:
        if column_key(name) == column_key(wanted):
            return name
    known = ", ".join(map(repr, names)) or "none"
    raise InvalidInputError(f"This set has no attribute {wanted!r}; it has {known}.", field="attribute")


def spelled_like(rows: Sequence[Attributes], model: Sequence[Attributes]) -> list[Attributes]:
    """Rows with the `model` rows' names for the same attributes, so that "Gender: F" joins "sex: female".

    A column that is coded otherwise, such as a sex of 1 or 2, stays apart: its meaning cannot be guessed.
    """
    usual = {column_key(name): name for name in names_in(model)}
    if all(column_key(name) != "sex" for name in names_in(rows)):
        usual["gender"] = "sex"
    respelled: list[dict[str, Value]] = [{} for _ in rows]
    for name in names_in(rows):
        label = usual.get(column_key(name))
        values = {index: row[name] for index, row in enumerate(rows) if name in row}
        if label == "sex" and all(fold(str(value)) in SEXES for value in values.values()):
            values = {index: SEXES[fold(str(value))] for index, value in values.items()}
        elif label == "sex" or (label and any(isinstance(value, str) for value in values.values())):
            label = f"{name} (new walkers)"
        for index, value in values.items():
            respelled[index][label or name] = value
    return [*respelled]
