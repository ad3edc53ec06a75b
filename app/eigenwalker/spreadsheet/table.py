"""Finds the table in a file: its header, under any titles, and its rows, without any totals."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.spreadsheet.numbers import PLAIN, is_missing, is_number, parse_numbers
from eigenwalker.spreadsheet.rows import JOINER, Row, choose_sheet, read_sheets

HEAD_ROWS = 100
SUMMARY_LABELS = frozenset(
    {"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median", "sd", "stdev", "variance"}
)


def column_key(name: str) -> str:
    """A name without case, spacing or punctuation, so that `Subject ID` is `subject_id`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LMNS") or folded.strip()


@dataclass(frozen=True)
class Sheet:
    """`header` has one name a column, empty where the file gives none. `name` is for messages."""

    name: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    summary_rows: tuple[Row, ...] = ()

    def label(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def find(self, *names: str) -> int | None:
        """The position of the column with the first of these names that the table has."""
        keys = [column_key(name) for name in self.header]
        for name in names:
            if keys.count(key := column_key(name)) > 1:
                raise InvalidInputError(f"{self.name} has two columns named {name!r}.", field="file")
            if key in keys:
                return keys.index(key)
        return None

    def text(self, column: int) -> list[str]:
        return [cells[column] if column < len(cells) else "" for cells in self._cells]

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Shape (rows, len(columns)), with NaN where a value is missing."""
        return parse_numbers(self.rows, columns, self.name)

    @cached_property
    def _cells(self) -> list[list[str]]:
        return [row.cells for row in self.rows]


def read_table(content: bytes, name: str, *, expect: Collection[str] = (), sheet: str | None = None) -> Sheet:
    """The table in a text file or a workbook. `expect` lists column names that mark the header, if known."""
    sheets = read_sheets(content, name)
    title = choose_sheet(sheets, sheet, name)
    name = name if len(sheets) == 1 else f"{name} (sheet {title})"
    return find_table(sheets[title], name, expect=expect, is_text=not title)


def find_table(rows: list[Row], name: str, *, expect: Collection[str] = (), is_text: bool) -> Sheet:
    rows = [row for row in rows if not row.is_empty and not _is_comment(row)]
    if not rows:
        raise InvalidInputError(f"{name} is empty.", field="file")
    head = [row.cells for row in rows[:HEAD_ROWS]]
    top = _find_header(rows, head, {column_key(column) for column in expect})
    has_header = not _is_data(head[top:])
    if is_text and _is_numeric(head[top]):
        # Either a title or a header over numbers that their decimal commas have split: refused below.
        above = [index for index in range(top) if rows[index].line == rows[top].line - top + index]
        if (shorter := [index for index in above if len(head[index]) < len(head[top])]) and (
            not has_header or len(head[shorter[0]]) > 1
        ):
            has_header, top = True, shorter[0]
    header, body = (head[top], rows[top + 1 :]) if has_header else ([], rows[top:])
    if not body:
        raise InvalidInputError(f"{name} has no rows under its header.", field="file")

    widest = max(body, key=_width)
    if header and _width(widest) > len(header) and is_text:
        raise InvalidInputError(
            f"{name}, line {widest.line}, has {_width(widest)} cells, but the header on line "
            f"{rows[top].line} has {len(header)}: name every column, and quote cells with a separator.",
            field="file",
        )
    width = max(_width(widest), _width(rows[top]))
    names = tuple(" ".join(cell.split()) for cell in (header + [""] * width)[:width])
    end = len(body)
    while end > 1 and _is_summary(body[end - 1]):
        end -= 1
    return Sheet(name, names, tuple(body[:end]), tuple(body[end:]))


def _width(row: Row) -> int:
    return row.joined.rstrip().count(JOINER) + 1


def _is_comment(row: Row) -> bool:
    return row.joined.startswith(("# ", "```")) and _width(row) == 1


def _is_summary(row: Row) -> bool:
    words = [cell for cell in row.cells if cell and not is_number(cell)]
    return len(words) == 1 and "." not in words[0] and column_key(words[0]) in SUMMARY_LABELS


def _find_header(rows: list[Row], head: list[list[str]], expected: set[str]) -> int:
    filled = [sum(map(bool, cells)) for cells in head]
    if expected:
        matches = [len(expected & {column_key(cell) for cell in cells}) for cells in head]
        if any(matches):
            return matches.index(max(matches))
    usual = sorted(filled)[len(filled) * 3 // 4]
    top = next(index for index, count in enumerate(filled) if count >= usual)
    if not any(map(is_number, head[top])):
        # Over a narrow table, a title with a comma looks like a header, but an empty line follows it.
        below = head[top + 1 : top + 3]
        is_title = (
            len(below) == 2
            and rows[top + 1].line > rows[top].line + 1
            and sum(not (is_number(cell) or is_missing(cell)) for cell in below[0]) >= max(usual, 2)
            and any(map(is_number, below[1]))
        )
        return top + is_title
    # A header that leaves a column or two unnamed is shorter than the rows under it.
    nearly = (index for index in range(top) if filled[index] >= max(2, 0.6 * usual))
    return max(nearly, key=lambda index: (filled[index], -index), default=top)


def _numbers(cells: list[str]) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in cells if PLAIN.fullmatch(cell)]


def _is_numeric(cells: list[str]) -> bool:
    """Mostly numbers, and not the columns' own, from 0 or 1."""
    numbers = _numbers(cells)
    counts_up = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    return 2 * len(numbers) >= sum(map(bool, cells)) and not counts_up


def _is_data(head: list[list[str]]) -> bool:
    """Whether the first row holds values. Numbers in a header, as for raters, are distinct and whole."""
    if not _is_numeric(head[0]):
        return False
    first, *below = map(_numbers, head[:10])
    if len(set(first)) < len(first) or not all(number.is_integer() for number in first):
        return True
    values = [number for numbers in below for number in numbers]
    return bool(values) and min(values) - 2 <= min(first) and max(first) <= max(values) + 2
