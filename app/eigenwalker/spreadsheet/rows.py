"""From the bytes of a text table or a workbook to rows of text."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from eigenwalker.errors import InvalidInputError, TooLargeError

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 1_048_576
MAX_COLUMNS = 100_000
MAX_WORKBOOK_CELLS = 5_000_000
SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 12_000
JOINER = "\x1f"
# Numbers with a comma that stand between other separators. To the detector they would look like two cells.
DECIMAL_COMMAS = re.compile(
    r"(?m)(?<=[;\t|]) *[-−]?\d+,\d+ *(?=[;\t|]|$)|^ *[-−]?\d+,\d+ *(?=[;\t|])"
    r"|(?<!\S)-?\d+,\d+( +-?\d+,\d+)+(?!\S)"
)
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
ZIP_MARK, XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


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
    return content.startswith((ZIP_MARK, XLS_MARK))


def read_sheets(content: bytes, name: str, *, max_bytes: int = MAX_BYTES) -> dict[str, list[Row]]:
    """Each visible sheet's rows by its title, the fullest first. A text table is one sheet, titled ""."""
    _check_size(len(content), name, max_bytes)
    if not is_workbook(content):
        return {"": list(_text_rows(decode(content, name), name))}
    sheets = _workbook_sheets(content, name, max_bytes).items()
    return dict(sorted(sheets, key=lambda sheet: -sum(row.joined.count(JOINER) for row in sheet[1])))


def choose_sheet(titles: Collection[str], wanted: str | None, name: str) -> str:
    """The title that is `wanted`, in any letter case, or else the first."""
    if wanted is None:
        return next(iter(titles))
    if "" in titles:
        raise InvalidInputError(f"{name} is no workbook, so it has no sheet {wanted!r}.", field="sheet")
    for title in sorted(titles, key=lambda title: title != wanted):
        if title.strip().casefold() == wanted.strip().casefold():
            return title
    raise InvalidInputError(f"{name} has no sheet {wanted!r}, only {', '.join(titles)}.", field="sheet")


def read_rows(
    content: bytes, name: str, *, sheet: str | None = None, max_bytes: int = MAX_BYTES
) -> list[Row]:
    """Every row of a text table or a sheet, by default the fullest, empty ones included."""
    sheets = read_sheets(content, name, max_bytes=max_bytes)
    return sheets[choose_sheet(sheets, sheet, name)]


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
    sample = DECIMAL_COMMAS.sub(lambda found: found[0].replace(",", "."), sample)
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
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content.startswith(ZIP_MARK):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
            _check_size(unpacked, f"{name}, unpacked,", max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet for sheet in titles if sheet.visible == SheetVisibleEnum.Visible] or titles[:1]
        found = {}
        n_cells = 0
        for title in visible:
            sheet = book.get_sheet_by_name(title.name, load_merged_cells=False)
            n_cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            if n_cells > MAX_WORKBOOK_CELLS:
                message = f"{name} has more than {MAX_WORKBOOK_CELLS:,} cells: save it as CSV."
                raise TooLargeError(message, field="file")
            table: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            lines = enumerate(table, start=1)
            found[title.name] = [_row(n, _join(map(_cell, cells)).rstrip(JOINER), name) for n, cells in lines]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError) as error:
        message = f"{name} is a damaged or password-protected workbook: save it as xlsx or CSV."
        raise InvalidInputError(message, field="file") from error
    if not found:
        raise InvalidInputError(f"{name} has no worksheet.", field="file")
    return found


def _cell(value: object) -> str:
    """A workbook stores the id 7 as 7.0, and an error such as #DIV/0! as an object."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(getattr(value, "value", value))
