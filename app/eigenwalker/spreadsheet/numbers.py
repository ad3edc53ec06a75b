"""Numbers as people type them and as spreadsheets in any language save them."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.spreadsheet.rows import JOINER, Row

MAX_NUMBERS = 50_000_000
MISSING_MARKS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "#null!", "none", "missing"}
    | {".", "-", "--", "–", "—", "?"}
)
PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?P<mark>[., '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
# One mark before exactly three digits is either a decimal mark or a thousands mark.
EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]{3}")
SURE_DECIMAL_COMMA = re.compile(rf"{JOINER}-?(?:0,[0-9]+|[0-9]+,(?:[0-9]{{1,2}}|[0-9]{{4,}})){JOINER}")
USUAL_CODES = (-9999, -999, -99, -98, -88, -77, -9, -1, 77, 88, 98, 99, 777, 888, 999, 9999, 99999)
OTHER_MARK = {".": ",", ",": "."}


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING_MARKS


def is_number(cell: str) -> bool:
    text = _tidy(cell)
    return bool(PLAIN.fullmatch(text) or GROUPED.fullmatch(text))


def missing_codes(values: Floats, distance: float = 3) -> list[float]:
    """The usual codes for "missing", such as -99, that lie `distance` ranges outside the other values."""
    is_code = np.isin(values, USUAL_CODES)
    rest = values[~is_code & ~np.isnan(values)]
    if not is_code.any() or len(rest) < 3:
        return []
    low, high = rest.min(), rest.max()
    margin = distance * max(high - low, 1)
    # No scale that starts at 0 or above reaches -99, however wide it is.
    below = max(low - margin, -50) if low >= 0 else low - margin
    return [float(code) for code in np.unique(values[is_code]) if not below <= code <= high + margin]


def parse_numbers(rows: Sequence[Row], columns: Sequence[int], name: str) -> Floats:
    """The given columns, shape (len(rows), len(columns)), with NaN where a value is missing.

    Pass all the columns of a file at once: a value such as 1,234 is read by the marks that the others use.
    """
    if len(rows) * len(columns) > MAX_NUMBERS:
        raise TooLargeError(f"{name} has more than {MAX_NUMBERS:,} cells.", field="file")
    if not rows or not columns:
        return np.empty((len(rows), len(columns)))
    values = _parse_plain(rows, columns)
    return _parse_each(rows, columns, name) if values is None else values


def _tidy(cell: str) -> str:
    """With ASCII digits and signs, and the accountant's (1.5) and 1.5- as -1.5."""
    text = cell.strip()
    if not text.isascii():
        text = "".join(_ascii_form(character) for character in text)
    if text[:1] == "(" and text[-1:] == ")":
        return f"-{text[1:-1]}"
    return f"-{text[:-1]}" if text[-1:] == "-" else text


def _ascii_form(character: str) -> str:
    if character in "−–":
        return "-"
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return character if character.isnumeric() else unicodedata.normalize("NFKC", character)  # 2² is not 22.


def _parse_plain(rows: Sequence[Row], columns: Sequence[int]) -> Floats | None:
    """The usual case at the speed of C; None if any cell needs a closer look."""
    width = max(columns) + 1
    empty, filled = JOINER * 2, f"{JOINER}nan{JOINER}"
    commas = any("," in row.joined for row in rows) and not any("." in row.joined for row in rows)
    commas = commas and any(SURE_DECIMAL_COMMA.search(row.joined) for row in rows)

    def prepare(joined: str) -> str:
        text = JOINER + joined + JOINER * max(width - joined.count(JOINER), 1)
        if empty in text:
            text = text.replace(empty, filled).replace(empty, filled)
        return text.replace(",", ".") if commas else text

    lines = (prepare(row.joined) for row in rows)
    try:
        values = np.loadtxt(lines, delimiter=JOINER, usecols=[c + 1 for c in columns], comments=None, ndmin=2)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def _parse_each(rows: Sequence[Row], columns: Sequence[int], name: str) -> Floats:
    values = np.empty((len(rows), len(columns)))
    marks = _Marks()
    undecided = []

    def refusal(index: int, position: int, problem: str) -> InvalidInputError:
        row, column = rows[index], columns[position]
        place = f"{name}, line {row.line}, column {column + 1}"
        return InvalidInputError(f"{place}: {row.cells[column][:40]!r} {problem}.", field="file")

    for index, row in enumerate(rows):
        cells = row.cells
        for position, column in enumerate(columns):
            cell = cells[column] if column < len(cells) else ""
            if is_missing(cell):
                values[index, position] = math.nan
            elif either := EITHER.fullmatch(text := _tidy(cell)):
                values[index, position] = float(text.replace(",", "."))
                undecided.append((index, position, either["mark"]))
            elif math.isfinite(value := marks.read(text)):
                values[index, position] = value
            else:
                raise refusal(index, position, "is not a number; correct it or leave the cell empty")

    for index, position, mark in undecided:
        if marks.is_thousands(mark):
            values[index, position] = round(values[index, position] * 1000)
        elif not marks.is_decimal(mark):
            problem = "may have a decimal or a thousands mark; use decimal points and no thousands marks"
            raise refusal(index, position, problem)
    return values


class _Marks:
    """Reads the numbers that allow one reading, and learns from them how a file uses commas and points."""

    def __init__(self) -> None:
        self.decimal: set[str] = set()
        self.thousands: set[str] = set()

    def read(self, text: str) -> float:
        if not PLAIN.fullmatch(text):
            if not (grouped := GROUPED.fullmatch(text)):
                return math.nan
            self.thousands.add(grouped["mark"])
            text = text.replace(grouped["mark"], "")
        self.decimal.update(mark for mark in OTHER_MARK if mark in text)
        return float(text.replace(",", "."))

    def is_thousands(self, mark: str) -> bool:
        return mark in self.thousands and mark not in self.decimal

    def is_decimal(self, mark: str) -> bool:
        if mark in self.thousands:
            return False
        return mark in self.decimal or (mark == "." and OTHER_MARK[mark] not in self.decimal)
