"""Tables as CSV and JSON."""

import codecs
import math
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC
from operator import getitem
from typing import IO, Any

import orjson

from eigenwalker.tabular.table import Column, ColumnKind, Table, Time

# A spreadsheet set to another language starts a new cell at a semicolon or a line break, quoted or not.
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"\0]{0,200}[=+\-@＝＋－＠])|^(?=[\t\r]|\s{200})""")
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(?:\.[0-9]+)?")
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
REMEMBERED_CELLS = 200_000


def defuse(text: str) -> str:
    """The text with an apostrophe wherever a spreadsheet would start a formula."""
    return text if SIGNED_NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)


def timestamp(moment: Time) -> str:
    if isinstance(moment, str):
        return moment
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _csv_text(value: str) -> str:
    text = defuse(value)
    return '"{}"'.format(text.replace('"', '""')) if NEEDS_QUOTES.search(text) else text


CSV_CELLS: Mapping[ColumnKind, Callable[[Any], str]] = {
    "text": _csv_text,
    "integer": lambda value: "" if math.isnan(value) else str(int(value)),
    "number": lambda value: repr(float(value)).removesuffix(".0") if math.isfinite(value) else "",
    "boolean": lambda value: "TRUE" if value else "FALSE",
    "time": timestamp,
}
JSON_CELLS: Mapping[ColumnKind, Callable[[Any], object]] = {
    "text": str,
    "integer": lambda value: None if math.isnan(value) else int(value),
    "number": float,
    "boolean": bool,
    "time": timestamp,
}


class _Spellings(dict[object, str]):
    """Most cells repeat an earlier one, and looking one up is several times faster than spelling it."""

    def __init__(self, spell: Callable[[Any], str], missing: str, limit: int) -> None:
        self.spell, self.missing, self.limit = spell, missing, limit

    def __missing__(self, value: object) -> str:
        if len(self) > self.limit:
            self.clear()
        text = self[value] = self.missing if value is None else self.spell(value)
        return text


def spelled_rows(
    table: Table, speller: Callable[[Column], tuple[Callable[[Any], str], str]], between: str = ","
) -> Iterator[Iterator[str]]:
    """Runs of rows as their cells joined. `speller` gives a column's spelling and its missing cell."""
    limit = REMEMBERED_CELLS // len(table.all_columns)
    cells = [_Spellings(*speller(column), limit) for column in table.all_columns]
    n_own = len(table.columns) - table.n_shared
    stamps = tuple(table.stamps.values())
    if last := cells[n_own:]:
        cells[n_own:] = [
            _Spellings(lambda shared: between.join(map(getitem, last, shared + stamps)), "", limit)
        ]
    for batch in table.packed_batches():
        texts = (map(known.__getitem__, values) for known, values in zip(cells, batch, strict=False))
        yield map(between.join, zip(*texts, strict=True))


def write_csv(table: Table, file: IO[bytes], newline: str = "\n") -> None:
    """UTF-8 without a byte-order mark, quoted as in RFC 4180."""
    file.write((",".join(_csv_text(column.name) for column in table.all_columns) + newline).encode())
    for lines in spelled_rows(table, lambda column: (CSV_CELLS[column.kind], "")):
        file.write((newline.join(lines) + newline).encode())


def write_excel_csv(table: Table, file: IO[bytes]) -> None:
    """Excel reads a CSV file as UTF-8 only if it starts with the byte-order mark."""
    file.write(codecs.BOM_UTF8)
    write_csv(table, file, "\r\n")


def write_json(table: Table, file: IO[bytes]) -> None:
    """An array with one object a row."""

    def members(column: Column) -> tuple[Callable[[Any], str], str]:
        key, convert = orjson.dumps(column.name).decode(), JSON_CELLS[column.kind]
        return lambda value: f"{key}:{orjson.dumps(convert(value)).decode()}", f"{key}:null"

    file.write(b"[")
    for index, lines in enumerate(spelled_rows(table, members)):
        file.write(((",\n{" if index else "\n{") + "},\n{".join(lines) + "}").encode())
    file.write(b"\n]\n")
