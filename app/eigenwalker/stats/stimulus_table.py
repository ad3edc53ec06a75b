"""A user's table with one row a stimulus: which of its columns are data, and why the others are not."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.spreadsheet import Sheet, column_key, is_missing, is_number, read_file, read_table
from eigenwalker.stats.ratings import divide

IDENTIFIER = re.compile(
    r"(stim|stimulus|stimuli|walker|face|item|target|subject|participant|rater|trial|image|picture|photo|video"
    r"|clip|case|row|file)?(id|no|nr|num|number|nummer|index|code)?|unnamed0|#|№"
)
SUMMARY = re.compile(r"(row)?(total|sum|average|avg|median|sd|stdev|std)")
TEXT, NUMBERING, SUMMARISES = "text", "stimulus numbers", "a summary of other columns"
SAMPLE_CELLS = 100
LONG_RUN = 8


@dataclass(frozen=True, eq=False)
class StimulusTable:
    """`values` has shape (stimuli, columns), with NaN for missing cells. `ignored` gives reasons by name."""

    source: str
    stimuli: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats
    ignored: Mapping[str, str]

    @property
    def simulated(self) -> bool:
        """Our own exports of simulated raters have a column that says so."""
        return self.ignored.get("simulated") == TEXT


def read_stimulus_table(
    path: str | Path, *, drop: Collection[str] = (), keep: Collection[str] = (), sheet: str | None = None
) -> StimulusTable:
    """The numeric columns of a CSV, TSV or xlsx file, less `drop`, stimulus numbers and totals.

    Columns in `keep` are data whatever they look like.
    """
    path = Path(path)
    table = read_table(read_file(path), path.name, sheet=sheet)
    names = _distinct([table.label(column) for column in range(len(table.header))], "column")
    dropped, kept = _positions(drop, names, table, "drop"), _positions(keep, names, table, "keep")
    reasons = {
        column: why for column in range(len(names)) if column not in kept and (why := _by_look(table, column))
    }
    reasons |= dict.fromkeys(dropped, "dropped")
    numeric = [column for column in range(len(names)) if column not in reasons]
    _refuse_long_form(table, [column for column in reasons if column not in dropped])
    if not numeric:
        message = f"{table.name} has no column of numbers to analyse among {_some(names)}."
        raise InvalidInputError(message, field="file")

    values = table.numbers(numeric)
    rows = np.flatnonzero(~np.isnan(values).all(axis=1))
    labelled = TEXT in reasons.values() or NUMBERING in reasons.values()
    found = _by_values(values[rows], [table.header[column] for column in numeric], labelled)
    reasons |= {numeric[index]: why for index, why in found.items() if numeric[index] not in kept}
    values = values[:, [column not in reasons for column in numeric]]

    ignored = {names[c]: why for c, why in sorted(reasons.items()) if table.header[c] or why != "empty"}
    totals = list(table.summary_rows)
    if len(rows) >= LONG_RUN and values.shape[1] > 2 and _summarises(values[rows[-1]], values[rows[:-1]].T):
        totals, rows = [table.rows[rows[-1]], *totals], rows[:-1]
    ignored |= {f"line {row.line}": "a summary of other rows" for row in totals}
    labels = _labels(
        table, [c for c, why in sorted(reasons.items()) if why in (TEXT, NUMBERING)], rows.tolist()
    )
    columns = tuple(names[column] for column in numeric if column not in reasons)
    return StimulusTable(table.name, labels, columns, values[rows], ignored)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:30]) + (", …" if len(names) > 30 else "")


def _distinct(names: Sequence[str], unit: str) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({unit} {n})" for n, name in enumerate(names, start=1)]


def _positions(wanted: Collection[str], names: Sequence[str], table: Sheet, field: str) -> set[int]:
    keys = [column_key(name) for name in names]
    for name in wanted:
        if column_key(name) not in keys:
            raise InvalidInputError(f"{table.name} has no column {name!r}, only {_some(names)}.", field=field)
    return {names.index(name) if name in names else keys.index(column_key(name)) for name in wanted}


def _refuse_long_form(table: Sheet, labels: Sequence[int]) -> None:
    """With one row a rating, the numeric columns are no raters or traits, and any result would be wrong."""
    distinct = {column: len(set(table.text(column))) for column in labels}
    repeating = [
        column
        for column, count in distinct.items()
        if 1 < count <= len(table.rows) / 2
        and (key := column_key(table.header[column]))
        and IDENTIFIER.fullmatch(key)
    ]
    if len(repeating) > (len(table.rows) in distinct.values()):
        raise InvalidInputError(
            f"{table.name} repeats its values of {table.header[repeating[0]]!r}, but needs one row a "
            "stimulus: make the table wide, or name that column in --drop or --keep.",
            field="file",
        )


def _by_look(table: Sheet, column: int) -> str | None:
    cells = list(islice((cell for cell in table.text(column) if not is_missing(cell)), SAMPLE_CELLS))
    if not cells:
        return "empty"
    if 2 * sum(map(is_number, cells)) < len(cells):
        return TEXT
    name = table.header[column]
    if (key := column_key(name)) and table.header.count(name) == 1:
        if IDENTIFIER.fullmatch(key):
            return NUMBERING
        if SUMMARY.fullmatch(key):
            return SUMMARISES
    return None


def _by_values(values: Floats, header: Sequence[str], labelled: bool) -> dict[int, str]:
    """Columns whose names say nothing, as in another language, but whose values give them away."""
    n_rows, n_columns = values.shape
    if n_rows < 3 or n_columns < 2:
        return {}
    stems = [re.sub(r"\d+", "", column_key(name)) if name else None for name in header]
    # Rater 1 among Rater 2 and Rater 3 is a rater, whatever its values.
    counts = Counter(stems)
    suspects = [column for column, stem in enumerate(stems) if stem is None or counts[stem] == 1]
    steps = np.diff(np.sort(values, axis=0), axis=0)
    distinct = (steps >= 1).all(axis=0) & (values == values.round()).all(axis=0)
    runs = distinct & (steps == 1).all(axis=0)

    def numbers_the_stimuli(column: int) -> bool:
        if runs[column] and n_rows >= LONG_RUN and 2 * runs.sum() <= n_columns:  # Rankings are all runs.
            return True
        if column > 0 or not distinct[0]:
            return False
        if not header[0] and any(header):
            return True
        beyond = np.mean(values[:, 0] > np.nanmax(values[:, 1:]))
        rising = bool((np.diff(values[:, 0]) > 0).all())
        counts_up = rising and runs[0] and runs.sum() == 1
        return not labelled and bool(
            counts_up or beyond > 0.5 or (rising and beyond > 0 and n_rows >= LONG_RUN)
        )

    found = {column: NUMBERING for column in suspects if numbers_the_stimuli(column)}
    data = [column for column in range(n_columns) if column not in found]
    for column in {data[0], data[-1]}.intersection(suspects) if len(data) > 2 else ():
        if _summarises(values[:, column], values[:, [other for other in data if other != column]]):
            found[column] = SUMMARISES
    return found


def _summarises(candidate: Floats, others: Floats) -> bool:
    """Whether `candidate`, shape (n,), is the rounded sum or mean of each row of `others`, and no copy."""
    given = ~np.isnan(candidate)
    candidate, others = candidate[given], others[given]
    if len(candidate) < 3 or given.mean() < 0.8 or (others == candidate[:, None]).all(axis=0).any():
        return False
    sums = np.nansum(others, axis=1)
    rounding = next(
        (0.51 * 10.0**-d for d in range(1, 6) if np.allclose(candidate, candidate.round(d))), 1e-5
    )
    rounding = min(rounding, 0.05 * float(np.nanstd(others)))
    means = divide(sums, (~np.isnan(others)).sum(axis=1))
    return any(np.allclose(candidate, summary, rtol=0, atol=rounding) for summary in (sums, means))


def _labels(table: Sheet, columns: Sequence[int], rows: Sequence[int]) -> tuple[str, ...]:
    """The first column that tells all the stimuli apart, or else their line numbers."""
    for column in columns:
        cells = table.text(column)
        labels = tuple(cells[row] for row in rows)
        if all(labels) and len(set(labels)) == len(labels):
            return labels
    return tuple(f"line {table.rows[row].line}" for row in rows)
