"""From the bytes of a CSV, TSV or xlsx file to rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from eigenwalker.errors import EigenwalkerError, InvalidInputError, TooLargeError

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 1_048_576
MAX_COLUMNS = 100_000
MAX_WORKBOOK_CELLS = 5_000_000
SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 12_000
JOINER = "\x1f"


class Row(NamedTuple):
    """One row and its line number, from 1.

    The cells stay joined in one string, which takes an eighth of the memory of a string a cell and goes
    straight to numpy's parser.
    """

    line: int
    joined: str

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.joined.split(JOINER)]

    @property
    def is_empty(self) -> bool:
        return not self.joined or self.joined.isspace()  # The joiner counts as white space.


def read_file(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """The file's content, refused by its size before it is read."""
    _check_size(path.stat().st_size, path.name, max_bytes)
    return path.read_bytes()


def decode(content: bytes, name: str) -> str:
    """The text in whichever encoding it was saved, with every line ending in a line feed."""
    import chardet

    # Every byte is examined, so no superset is needed, and ASCII decodes ten times as fast as its superset.
    encoding = chardet.detect(content, prefer_superset=False, max_bytes=max(len(content), 1))["encoding"]
    if encoding is None:
        raise InvalidInputError(f"{name} is not a text file.", field="file")
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except UnicodeError as error:
        raise InvalidInputError(f"{name} is not valid {encoding}: save it as UTF-8.", field="file") from error


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_rows(content: bytes, name: str, *, max_bytes: int = MAX_BYTES) -> list[Row]:
    """Every row of a text table, or of a workbook's fullest sheet, empty ones included."""
    return read_sheet(content, name, None, max_bytes)[1]


def read_sheet(content: bytes, name: str, sheet: str | None, max_bytes: int) -> tuple[str, list[Row]]:
    """The rows, and what to call their source: the file, with the sheet if there was a choice."""
    _check_size(len(content), name, max_bytes)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        message = f"{name} is an old or password-protected Excel file: save it as xlsx or CSV."
        raise InvalidInputError(message, field="file")
    if not is_workbook(content):
        return name, list(_text_rows(decode(content, name), name))
    sheets = _workbook_sheets(content, name, max_bytes)
    if sheet is None:
        sheet = max(sheets, key=lambda title: sum(row.joined.count(JOINER) for row in sheets[title]))
    elif sheet not in sheets:
        raise InvalidInputError(f"{name} has no sheet {sheet!r}, only {', '.join(sheets)}.", field="sheet")
    return (name if len(sheets) == 1 else f"{name} (sheet {sheet})"), sheets[sheet]


def _check_size(size: int, name: str, max_bytes: int) -> None:
    if size > max_bytes:
        message = f"{name} holds {size / MEGABYTE:,.1f} MB; the limit is {max_bytes / MEGABYTE:g} MB."
        raise TooLargeError(message, field="file")


def _row(line: int, joined: str, name: str) -> Row:
    if len(joined) >= MAX_COLUMNS and joined.count(JOINER) >= MAX_COLUMNS:
        raise TooLargeError(f"{name}, line {line}, has more than {MAX_COLUMNS:,} columns.", field="file")
    return Row(line, unicodedata.normalize("NFC", joined))


def _join(cells: Iterable[str]) -> str:
    return JOINER.join(cell.replace(JOINER, " ") for cell in cells)


def _separator(text: str) -> str:
    import clevercsv

    sample = text[:SAMPLE_CHARACTERS]
    # Whole lines, unless they are so long that only a title would be left.
    if len(text) > SAMPLE_CHARACTERS and (end := sample.rfind("\n")) > SAMPLE_CHARACTERS // 2:
        sample = sample[:end]
    sample = re.sub(r"(?m)^(#[^,;\t|].*)?\n", "", sample) or sample
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=SEPARATORS)
    return str(dialect.delimiter) if dialect and dialect.delimiter else JOINER


def _text_rows(text: str, name: str) -> Iterator[Row]:
    if text.count("\n") > MAX_ROWS:
        raise TooLargeError(f"{name} has more than {MAX_ROWS:,} lines.", field="file")
    lines = enumerate(text.removesuffix("\n").split("\n"), start=1)
    if hint := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        next(lines)
    separator = hint[1] if hint else _separator(text)
    for number, line in lines:
        if '"' in line:
            # A quoted cell may run on into the following lines.
            rest = (f"{more}\n" for _, more in lines)
            cells = _quoted_cells(chain([f"{line}\n"], rest), separator, f"{name}, line {number},")
            yield _row(number, _join(cells), name)
        else:
            yield _row(number, line.replace(JOINER, " ").replace(separator, JOINER), name)


def _quoted_cells(lines: Iterator[str], separator: str, place: str) -> list[str]:
    def until_the_end() -> Iterator[str]:
        yield from lines
        raise csv.Error

    try:
        return next(csv.reader(until_the_end(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InvalidInputError(f"{place} opens a quotation mark that never closes.", field="file") from error


def _workbook_sheets(content: bytes, name: str, max_bytes: int) -> dict[str, list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never unpacks more than the size that a member declares.
            _check_size(sum(part.file_size for part in archive.infolist()), f"{name}, unpacked,", max_bytes)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Styles that openpyxl drops.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return _sheet_rows(visible or book.worksheets[0:1], name)
    except EigenwalkerError:
        raise
    except Exception as error:  # A damaged workbook surfaces as any error of zipfile, XML or openpyxl.
        message = f"{name} is not a readable xlsx workbook: save it as xlsx or CSV."
        raise InvalidInputError(message, field="file") from error


def _sheet_rows(sheets: list[Any], name: str) -> dict[str, list[Row]]:
    if not sheets:
        raise InvalidInputError(f"{name} has no worksheet.", field="file")
    found: dict[str, list[Row]] = {}
    n_cells = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # Programs write wrong ones, and openpyxl would cut the table to them.
        rows = found[sheet.title] = []
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            n_cells += len(values) or 1
            if n_cells > MAX_WORKBOOK_CELLS:
                message = f"{name} has more than {MAX_WORKBOOK_CELLS:,} cells: save it as CSV."
                raise TooLargeError(message, field="file")
            cells = ("" if value is None else str(value) for value in values)
            rows.append(_row(line, _join(cells).rstrip(JOINER), name))
    return found
