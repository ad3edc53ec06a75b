"""The one reader of users' CSV, TSV and xlsx files."""

from eigenwalker.spreadsheet.numbers import is_missing, is_number, parse_numbers
from eigenwalker.spreadsheet.rows import Row, decode, read_file, read_rows
from eigenwalker.spreadsheet.table import Sheet, column_key, read_table

__all__ = [
    "Row",
    "Sheet",
    "column_key",
    "decode",
    "is_missing",
    "is_number",
    "parse_numbers",
    "read_file",
    "read_rows",
    "read_table",
]
