"""The one reader of users' tables: CSV, TSV, xlsx, xls and ods."""

from eigenwalker.spreadsheet.numbers import is_missing, is_number, missing_codes, parse_numbers
from eigenwalker.spreadsheet.rows import (
    WORKBOOK_SUFFIXES,
    Row,
    choose_sheet,
    decode,
    read_file,
    read_rows,
    read_sheets,
)
from eigenwalker.spreadsheet.table import Sheet, column_key, find_table, read_table

__all__ = [
    "WORKBOOK_SUFFIXES",
    "Row",
    "Sheet",
    "choose_sheet",
    "column_key",
    "decode",
    "find_table",
    "is_missing",
    "is_number",
    "missing_codes",
    "parse_numbers",
    "read_file",
    "read_rows",
    "read_sheets",
    "read_table",
]
