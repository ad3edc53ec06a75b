"""Tables as xlsx. XlsxWriter makes the workbook, and the sheets are written straight into it.

Cell by cell, XlsxWriter takes several times as long, and keeps the rows in memory or in a named file.
"""

import io
import math
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import chain, count
from typing import IO, Any

from eigenwalker.errors import TooLargeError
from eigenwalker.tabular.table import Column, ColumnKind, Table, Time, codebook
from eigenwalker.tabular.text_formats import spelled_rows

SHEET_ROWS = 1_048_576
SHEET_BYTES = 2_000_000_000  # Past 2 GB a zip needs an extension that not every spreadsheet program reads.
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
STYLES = ({"bold": True}, {"num_format": "yyyy-mm-dd hh:mm:ss"})
BOLD, DATE = ' s="1"', ' s="2"'
# Stands for the row's number in a cell's address, so that a value is spelled once for all its rows.
ROW = "\0"
# What XML cannot hold is written as _xHHHH_, and so is the start of any text that looks like that.
NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
SHEET_START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetViews>'
    '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>'
)


def _text(text: str) -> str:
    if len(text) > CELL_CHARACTERS:
        raise TooLargeError(f"An xlsx cell holds {CELL_CHARACTERS:,} characters: export CSV.", field="format")
    text = escape(NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
    space = ' xml:space="preserve"' * (text != text.strip())
    return f' t="inlineStr"><is><t{space}>{text}</t></is>'


def _time(moment: Time) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{DATE}><v>{(moment - DAY_ZERO) / timedelta(days=1)}</v>"


def _number(value: float) -> str:
    return f"><v>{repr(float(value)).removesuffix('.0')}</v>" if math.isfinite(value) else ">"


# What follows a cell's address.
CELLS: Mapping[ColumnKind, Callable[[Any], str]] = {
    "text": _text,
    "integer": _number,
    "number": _number,
    "boolean": lambda value: f' t="b"><v>{bool(value):d}</v>',
    "time": _time,
}


def write_xlsx(table: Table, file: IO[bytes]) -> None:
    """Rows past a sheet's limit continue on further sheets. The last sheet is the codebook."""
    import xlsxwriter

    if len(table.all_columns) > SHEET_COLUMNS:
        raise TooLargeError(f"An xlsx sheet holds {SHEET_COLUMNS:,} columns: export CSV.", field="format")
    paths = (f"xl/worksheets/sheet{number}.xml" for number in count(1))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with xlsxwriter.Workbook(empty := io.BytesIO(), {"in_memory": True}) as book:
            book.set_properties({"title": table.name, "comments": table.description})
            for each in [table] if table.name == "codebook" else [table, codebook([table])]:
                for name in _write_sheets(each, archive, paths):
                    sheet = book.add_worksheet(name)
            for position, style in enumerate(STYLES):  # A workbook keeps only the styles that it uses.
                sheet.write_blank(0, position, None, book.add_format(style))
        with zipfile.ZipFile(empty) as parts:
            for name in sorted(set(parts.namelist()) - set(archive.namelist())):
                archive.writestr(name, parts.read(name))


def _write_sheets(table: Table, archive: zipfile.ZipFile, paths: Iterator[str]) -> Iterator[str]:
    """Gives the name of each sheet that it has written."""
    from xlsxwriter.utility import xl_col_to_name

    starts = [f'<c r="{xl_col_to_name(place)}{ROW}"' for place in range(len(table.all_columns))]
    places = iter(starts)

    def speller(column: Column) -> tuple[Callable[[Any], str], str]:
        start, spell = next(places), CELLS[column.kind]
        return lambda value: f"{start}{spell(value)}</c>", ""

    names = (_text(column.name) for column in table.all_columns)
    header = "".join(f"{start}{BOLD}{name}</c>" for start, name in zip(starts, names, strict=True))
    rows = chain.from_iterable(spelled_rows(table, speller, between=""))
    row = next(rows, None)
    for number in count(1):
        with archive.open(next(paths), "w") as sheet:
            size = sheet.write(SHEET_START.encode() + _row(header, 1))
            for line in range(2, SHEET_ROWS + 1):
                if row is None or size > SHEET_BYTES:
                    break
                size += sheet.write(_row(row, line))
                row = next(rows, None)
            sheet.write(b"</sheetData></worksheet>")
        yield table.name[:27] + (f" {number}" if number > 1 else "")
        if row is None:
            return


def _row(cells: str, number: int) -> bytes:
    return f'<row r="{ROW}">{cells}</row>'.replace(ROW, str(number)).encode()
