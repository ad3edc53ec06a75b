"""The file formats of a table, and saving one."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from eigenwalker.errors import InvalidInputError
from eigenwalker.exports.binary_formats import write_parquet, write_spss
from eigenwalker.exports.dataset import write_dataset
from eigenwalker.exports.workbook import write_xlsx
from eigenwalker.replacing import replacing
from eigenwalker.tabular.table import Table
from eigenwalker.tabular.text_formats import write_csv, write_excel_csv, write_json


@dataclass(frozen=True)
class TableFormat:
    """`extra` names the optional part of the package that a format needs, and the module that it brings."""

    label: str
    extension: str
    media_type: str
    write: Callable[[Table, IO[bytes]], None]
    extra: tuple[str, str] | None = None

    @property
    def is_installed(self) -> bool:
        return self.extra is None or find_spec(self.extra[1]) is not None


def _write_zip(table: Table, file: IO[bytes]) -> None:
    write_dataset([table], file, name=f"Eigenwalker {table.name}", description=table.description)


CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "csv": TableFormat("CSV", "csv", CSV_TYPE, write_csv),
    "excel-csv": TableFormat("CSV for Excel", "csv", CSV_TYPE, write_excel_csv),
    "xlsx": TableFormat("Excel workbook", "xlsx", XLSX_TYPE, write_xlsx),
    "json": TableFormat("JSON", "json", "application/json", write_json),
    "parquet": TableFormat(
        "Parquet", "parquet", "application/vnd.apache.parquet", write_parquet, ("parquet", "pyarrow")
    ),
    "sav": TableFormat("SPSS", "sav", "application/x-spss-sav", write_spss, ("spss", "pyreadstat")),
    "zip": TableFormat("Psych-DS zip", "zip", "application/zip", _write_zip),
}


def find_format(name: str) -> TableFormat:
    if (found := FORMATS.get(name.lower())) is None:
        problem = f"The format {name!r} is not" if name else "Name a format, or give the file an extension:"
        raise InvalidInputError(f"{problem} one of {', '.join(FORMATS)}.", field="format")
    if found.extra and not found.is_installed:
        message = f"{found.label} export needs an extra: pip install 'eigenwalker[{found.extra[0]}]'."
        raise InvalidInputError(message, field="format")
    return found


def save(table: Table, path: str | Path, format: str | None = None) -> None:
    """Write the table in the given format, or in the one that the path's extension names."""
    path = Path(path)
    write = find_format(format or path.suffix.removeprefix(".")).write
    with replacing(path) as file:
        write(table, file)
