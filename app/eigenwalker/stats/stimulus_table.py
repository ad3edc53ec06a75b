"""A user's table of ratings, in whichever shape, as one row a stimulus."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from eigenwalker.errors import InvalidInputError
from eigenwalker.spreadsheet import Sheet, is_missing, is_number, read_file, read_table
from eigenwalker.stats.tables.columns import HEADER, Choices, Columns, Of, RowMeaning, StimulusTable, some
from eigenwalker.stats.tables.crossing import is_long
from eigenwalker.stats.tables.long import read_long
from eigenwalker.stats.tables.survey import is_survey, read_survey
from eigenwalker.stats.tables.wide import read_wide, require_one_scale

MOST_HEADER_ROWS = 3
SPLIT_NUMBERS = re.compile(r"^[\d,]+([ ;\t|]+-?[\d,]+)+$")


def read_stimulus_table(
    path: str | Path,
    *,
    of: Of | None = None,
    stimulus: str | None = None,
    rater: str | None = None,
    value: str | Sequence[str] | None = None,
    trait: str | None = None,
    where: Collection[str] | None = None,
    rows: RowMeaning | None = None,
    drop: Collection[str] | None = None,
    keep: Collection[str] | None = None,
    sheet: str | None = None,
) -> StimulusTable:
    """The ratings in a text table or a workbook. The options are those of `eigenwalker analyse`.

    `of` says whether the result's columns are to be raters or traits. Where the shape makes that matter, they
    are raters by default, unless `trait` is given, or `stimulus` without `value`.
    """
    values = [value] if isinstance(value, str) else list(value or ())
    if rows and (stimulus or trait or (rows == "stimuli" and (rater or values))):
        raise InvalidInputError(f"--rows {rows} does not go with options for one row a rating.", field="rows")
    path = Path(path)
    table = read_table(read_file(path), path.name, sheet=sheet)
    n_extra = _extra_header_rows(table)
    ignored = {f"line {row.line}": HEADER for row in table.rows[:n_extra]}
    columns = Columns(replace(table, rows=table.rows[n_extra:]), ignored)
    split = [column for column in columns.not_numeric if columns.holds(column, SPLIT_NUMBERS)]
    if split and not any(map(str.isalpha, table.header[split[0]])):
        raise columns.refusal(
            f"has several numbers in one cell, as in {columns.samples[split[0]][0][:40]!r}: "
            "save it with semicolons or tabs between all its cells"
        )
    filters = [condition.partition("=") for condition in where or ()]
    columns = _filtered(columns, filters)
    of = of or ("traits" if trait or (stimulus and not values) else None)
    filtered = [name for name, _, _ in filters]
    choices = Choices(of or "raters", drop or (), keep or (), stimulus, rater, values, trait, rows, filtered)

    if not rows and (stimulus or trait or is_long(columns, choices)):
        found = read_long(columns, choices)
    elif rows == "raters" or (not rows and (rater or values or is_survey(columns, choices))):
        found = read_survey(columns, choices)
    else:
        found = read_wide(columns, choices)
        if of == "raters" and not rows and not keep:
            require_one_scale(columns, found)
    ignored |= {f"line {row.line}": "a summary of other rows" for row in table.summary_rows}
    # Our own exports of simulated raters have a column that says so.
    return replace(found, simulated="simulated" in table.header and "simulated" not in found.columns)


def _extra_header_rows(table: Sheet) -> int:
    """Survey tools put the questions' wording under the header: words, over columns of numbers."""
    head = [row.cells for row in table.rows[: MOST_HEADER_ROWS + 20]]
    for count, cells in enumerate(head[:MOST_HEADER_ROWS]):
        numeric = {column for row in head[count + 1 :] for column, cell in enumerate(row) if is_number(cell)}
        above = [cells[column] for column in numeric if column < len(cells)]
        if sum(not (is_number(cell) or is_missing(cell)) for cell in above) < max(2, 0.8 * len(numeric)):
            return count
    return MOST_HEADER_ROWS


def _filtered(columns: Columns, filters: Sequence[tuple[str, str, str]]) -> Columns:
    """The rows that fit a value, or a pattern with *, in each column named."""
    wanted: dict[int, set[str]] = {}
    for name, equals, pattern in filters:
        if not equals:
            raise InvalidInputError(f"--where takes COLUMN=VALUE, not {name!r}.", field="where")
        column = columns.position(name, "where")
        levels = list(dict.fromkeys(columns.sheet.text(column)))
        folded = pattern.strip().casefold().replace("[", "[[]")
        if not (fitting := {level for level in levels if fnmatchcase(level.casefold(), folded)}):
            raise columns.refusal(f"has no {pattern!r} in {name!r}, only {some(levels, 8)}", "where")
        wanted.setdefault(column, set()).update(fitting)
    table = columns.sheet
    for column, fitting in wanted.items():
        rows = tuple(row for row, cell in zip(table.rows, table.text(column), strict=True) if cell in fitting)
        table = replace(table, rows=rows)
    if not table.rows:
        raise columns.refusal("has no row that fits every --where", "where")
    return Columns(table, columns.ignored)
