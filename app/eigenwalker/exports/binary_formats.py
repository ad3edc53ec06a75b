"""Tables as xlsx, Parquet and SPSS files, each with its codebook inside."""

import math
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from eigenwalker.errors import TooLargeError
from eigenwalker.tabular.table import Column, Table, Time, codebook

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
SPSS_CELLS = 10_000_000
CELLS_IN_ROW_GROUP = 1_000_000
SPSS_KEYWORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def write_xlsx(table: Table, file: IO[bytes]) -> None:
    """Rows past a sheet's limit continue on further sheets. The last sheet is the codebook."""
    import xlsxwriter

    if len(table.all_columns) > SHEET_COLUMNS:
        raise TooLargeError(f"An xlsx sheet holds {SHEET_COLUMNS:,} columns: export CSV.", field="format")
    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(file, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
            book.set_properties({"title": table.name, "comments": table.description})
            _write_sheets(book, table)
            if table.name != "codebook":
                _write_sheets(book, codebook([table]))


def _write_sheets(book: Any, table: Table) -> None:
    columns = table.all_columns
    bold = book.add_format({"bold": True})

    def sheets() -> Iterator[Any]:
        for number in range(1, SHEET_ROWS):
            sheet = book.add_worksheet(table.name[:27] + (f" {number}" if number > 1 else ""))
            sheet.freeze_panes(1, 0)
            for position, column in enumerate(columns):
                sheet.set_column(position, position, 20 if column.kind in ("text", "time") else 14)
                _write_text(sheet, 0, position, column.name, bold)
            yield sheet

    sheet, line = next(supply := sheets()), 0
    for batch in table.batches():
        for row in zip(*batch, strict=True):
            if (line := line + 1) == SHEET_ROWS:
                sheet, line = next(supply), 1
            for position, value in enumerate(row):
                if value is None:
                    continue
                if (kind := columns[position].kind) == "text":
                    _write_text(sheet, line, position, value)
                elif kind == "boolean":
                    sheet.write_boolean(line, position, bool(value))
                elif kind == "time":
                    sheet.write_datetime(line, position, _in_utc(value))
                elif math.isfinite(value):
                    sheet.write_number(line, position, value)


def _in_utc(moment: Time | None) -> datetime | None:
    """Without its zone, which xlsx and SPSS cannot store."""
    if isinstance(moment, str):
        return datetime.fromisoformat(moment.removesuffix("Z"))
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


def _write_text(sheet: Any, line: int, position: int, text: str, *style: object) -> None:
    if len(text) > CELL_CHARACTERS:
        raise TooLargeError(f"An xlsx cell holds {CELL_CHARACTERS:,} characters: export CSV.", field="format")
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter copies such a string into the sheet as XML, where it could hold a formula.
        sheet.write_rich_string(line, position, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(line, position, text, *style)


def write_parquet(table: Table, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        "text": pa.string(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "boolean": pa.bool_(),
        "time": pa.timestamp("ms", "UTC"),
    }
    fields = [pa.field(c.name, types[c.kind], metadata={"meaning": c.meaning}) for c in table.all_columns]
    schema = pa.schema(fields, metadata={"description": table.description})
    with pq.ParquetWriter(file, schema) as writer:
        for batch in table.batches(CELLS_IN_ROW_GROUP):
            arrays = [
                pa.array(
                    list(map(_in_utc, values)) if column.kind == "time" else values,
                    types[column.kind],
                    from_pandas=True,
                )
                for values, column in zip(batch, table.all_columns, strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def write_spss(table: Table, file: IO[bytes]) -> None:
    """Meanings become variable labels. ReadStat needs the whole table in memory."""
    import pandas as pd
    import pyreadstat

    columns = table.all_columns
    values: list[list[Any]] = [[] for _ in columns]
    for batch in table.batches():
        for collected, more in zip(values, batch, strict=True):
            collected.extend(more)
        if len(values[0]) * len(columns) > SPSS_CELLS:
            message = f"An SPSS file is limited to {SPSS_CELLS:,} cells here: use filters, or export CSV."
            raise TooLargeError(message, field="format")
    series = {}
    for name, column in zip(_spss_names(columns), columns, strict=True):
        cells = values.pop(0)
        if column.kind == "text":
            series[name] = pd.Series([cell or "" for cell in cells], dtype=object)
        elif column.kind == "time":
            series[name] = pd.Series(map(_in_utc, cells), dtype="datetime64[ms]")
        else:
            series[name] = pd.Series(cells, dtype="float64")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.sav")
        labels: list[str | None] = [_cut(column.meaning, 255) for column in columns]
        pyreadstat.write_sav(pd.DataFrame(series), path, column_labels=labels, row_compress=True)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)


def _spss_names(columns: Sequence[Column]) -> list[str]:
    """SPSS wants distinct names of at most 64 bytes that start with a letter and are no keyword."""
    names, taken = [], set(SPSS_KEYWORDS)
    for position, column in enumerate(columns, start=1):
        name = re.sub(r"\W+", "_", column.name).strip("_")
        name = _cut(name if name[:1].isalpha() else f"v{name}", 50)
        while name.casefold() in taken:
            name = f"{name}_{position}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _cut(text: str, n_bytes: int) -> str:
    return text.encode()[:n_bytes].decode(errors="ignore")
