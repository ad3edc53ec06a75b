"""A table with one row a stimulus: which of its columns are data, and why the others are not."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.spreadsheet import Sheet, column_key
from eigenwalker.stats.ratings import divide
from eigenwalker.stats.tables.columns import TEXT, Choices, Columns, StimulusTable, flag, some

IDENTIFIER = re.compile(
    r"(stim|stimulus|stimuli|walker|face|item|target|subject|participant|rater|trial|image|picture|photo|video"
    r"|clip|case|row|file)?(id|no|nr|num|number|nummer|index|code)?|unnamed0|#|№"
)
SUMMARY = re.compile(r"(row)?(total|sum|average|avg|median|sd|stdev|std)")
NUMBERING, SUMMARISES = "stimulus numbers", "a summary of other columns"
LONG_RUN = 8
DWARFS = 7


def read_wide(columns: Columns, choices: Choices) -> StimulusTable:
    table, names = columns.sheet, columns.names
    kept = columns.positions(choices.keep, "keep")
    by_name = {column: why for column in range(len(names)) if (why := _by_name(columns, column))}
    reasons = {column: why for column, why in (by_name | columns.not_numeric).items() if column not in kept}
    reasons |= dict.fromkeys(columns.positions(choices.drop, "drop"), "dropped")
    numeric = [column for column in range(len(names)) if column not in reasons]
    if not numeric:
        raise columns.refusal(f"has no column of numbers to analyse among {some(names)}")

    values = table.numbers(numeric)
    rows = np.flatnonzero(~np.isnan(values).all(axis=1))
    labelled = TEXT in reasons.values() or NUMBERING in reasons.values()
    found = _by_values(values[rows], [table.header[column] for column in numeric], labelled)
    reasons |= {numeric[index]: why for index, why in found.items() if numeric[index] not in kept}
    values = values[:, [column not in reasons for column in numeric]]

    columns.leave_out(reasons)
    if len(rows) >= LONG_RUN and values.shape[1] > 2 and _summarises(values[rows[-1]], values[rows[:-1]].T):
        columns.ignored[f"line {table.rows[rows[-1]].line}"] = "a summary of other rows"
        rows = rows[:-1]
    labelling = [column for column, why in sorted(reasons.items()) if why in (TEXT, NUMBERING)]
    used = tuple(names[column] for column in numeric if column not in reasons)
    values = columns.without_codes(values[rows])
    return StimulusTable(table.name, _labels(table, labelling, rows.tolist()), used, values, columns.ignored)


def require_one_scale(columns: Columns, table: StimulusTable) -> None:
    """Raters share a scale, so a column that dwarfs the others holds times, ages or ids."""
    tops = np.nanmax(np.abs(table.values), axis=0, initial=0)
    if len(tops) > 1 and tops.max() > DWARFS * np.quantile(tops, 0.25, method="lower") > 0:
        name = table.columns[tops.argmax()]
        raise columns.refusal(
            f"has {name!r} on another scale than the other raters: give {flag('drop', name)}; or --stimulus, "
            "--rater and --value if each row is a rating; or --rows stimuli to keep it"
        )


def _by_name(columns: Columns, column: int) -> str | None:
    header, key = columns.sheet.header, columns.keys[column]
    why = NUMBERING if IDENTIFIER.fullmatch(key) else SUMMARISES if SUMMARY.fullmatch(key) else None
    return why if why and key and header.count(header[column]) == 1 else None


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
