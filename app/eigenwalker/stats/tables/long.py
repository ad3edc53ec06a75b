"""A table with one row a rating, as experiment software writes it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.spreadsheet import is_missing, is_number
from eigenwalker.spreadsheet.numbers import MAX_NUMBERS
from eigenwalker.stats.ratings import Ratings, divide, totals
from eigenwalker.stats.tables.columns import (
    MEDIA,
    PEOPLE,
    RATERS,
    STIMULI,
    TIMING,
    Choices,
    Columns,
    StimulusTable,
    flag,
    off_scale,
    some,
)
from eigenwalker.stats.tables.crossing import best_pair, joint, n_levels, n_pairs, n_runs, repeating

COUNTER = re.compile(
    r"trial|block|order|index|position|repe(at|tition)|this(rep)?n$|^(rep|run|round|pass|session|day|wave)(no|nr|id)?$"
)
KIND_OF_TRIAL = re.compile(r"trialtype|zonetype|(is)?practice|task|trialpart")
WIDEST_SCALE = 100


def read_long(columns: Columns, choices: Choices) -> StimulusTable:
    stimulus, rater, values = _roles(columns, choices)
    trait = columns.position(choices.trait, "trait") if choices.trait else None
    labels = [column for column in (stimulus, rater, trait) if column is not None]
    if len({*labels, *values}) < len(labels) + len(values):
        raise InvalidInputError("--stimulus, --rater, --trait and --value must name different columns.")
    across = rater if choices.of == "raters" else trait
    columns = _rated_rows(columns, [stimulus] if across is None else [stimulus, across], values)
    _refuse_mixed_rows(columns, choices, stimulus, labels, values)
    stimuli, numbers = columns.codes(stimulus), columns.without_codes(columns.numbers(values))
    raters = np.arange(len(stimuli)) if rater is None else columns.codes(rater)
    repeated = None
    if across is None:
        names = [columns.names[column] for column in values]
        means = [_means(stimuli, raters, each) for each in numbers.T]
    else:
        names, groups, given = columns.levels(across), columns.codes(across), ~np.isnan(numbers[:, 0])
        if len(names) * n_levels(stimuli) > MAX_NUMBERS:
            raise TooLargeError(
                f"{columns.sheet.name} would give more than {MAX_NUMBERS:,} cells.", field="file"
            )
        by_group = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
        means = [
            _means(stimuli[rows], raters[rows], numbers[rows, 0], n_levels(stimuli)) for rows in by_group
        ]
        if across == rater and n_pairs(stimuli, raters) < len(stimuli):
            repeated = Ratings.from_long(stimuli[given], raters[given], numbers[given, 0], n_levels(stimuli))
    roles = {
        "stimulus": stimulus,
        "rater": rater,
        "trait": trait,
        "value": None if across is None else values[0],
    }
    layout = " ".join(flag(role, columns.names[c]) for role, c in roles.items() if c is not None)
    return StimulusTable(
        columns.sheet.name,
        tuple(columns.levels(stimulus)),
        tuple(names),
        np.column_stack(means),
        columns.ignored,
        f"one row a rating, read as with {layout}",
        repeated,
    )


def _means(stimuli: Ints, raters: Ints, values: Floats, n_stimuli: int = 0) -> Floats:
    """Each stimulus's mean, in which a rater's several ratings count as one."""
    n_stimuli, given = n_stimuli or n_levels(stimuli), ~np.isnan(values)
    _, cell, repeats = np.unique(joint(stimuli, raters)[given], return_inverse=True, return_counts=True)
    weights = 1 / repeats[cell]
    return divide(*(totals(stimuli[given], each, n_stimuli) for each in (weights * values[given], weights)))


def _roles(columns: Columns, choices: Choices) -> tuple[int, int | None, list[int]]:
    """The columns of stimuli, of raters and of ratings. What was not named is taken only if beyond doubt."""
    labels = [column for column in repeating(columns) if columns.names[column] not in choices.values]
    rater = columns.position(choices.rater, "rater") if choices.rater else None
    stimulus = columns.position(choices.stimulus, "stimulus") if choices.stimulus else None

    def finest(*hints: re.Pattern[str]) -> int | None:
        """The column that the first hint to fit points to, if all others that it fits only describe it."""
        for hint in hints:
            free = (column for column in labels if column not in (rater, stimulus))
            fitting = [
                c for c in free if (columns.holds(c, hint) if hint is MEDIA else hint.search(columns.keys[c]))
            ]
            if fitting:
                best = max(fitting, key=lambda column: n_levels(columns.codes(column)))
                return best if all(_describes(columns, column, best) for column in fitting) else None
        return None

    rater = finest(RATERS, PEOPLE) if rater is None else rater
    stimulus = finest(MEDIA, STIMULI, PEOPLE) if stimulus is None else stimulus
    one_value = choices.of == "raters" or choices.trait is not None
    sure = stimulus is not None and (rater is not None or (choices.of == "traits" and bool(choices.stimulus)))
    if stimulus is None and rater is None and (pair := best_pair(columns, labels)):
        # Software writes one rater's rows after another's.
        rater, stimulus = sorted(pair, key=lambda column: n_runs(columns.codes(column)))
    elif (stimulus is None) != (rater is None) and (
        pair := best_pair(columns, labels, rater if stimulus is None else stimulus)
    ):
        stimulus, rater = pair[::-1] if stimulus is None else pair

    values = [columns.position(name, "value") for name in choices.values]
    if one_value and len(values) > 1:
        raise InvalidInputError("Give --value once: one column holds the ratings.", field="value")
    if not values and stimulus is not None:
        values = _rating_columns(columns, choices, stimulus, rater)
        sure &= len(values) == 1 and _fits_a_scale(columns, values[0]) if one_value else len(values) > 1
    if sure and stimulus is not None:
        return stimulus, rater, values
    raise _doubt(columns, choices, stimulus, rater, values)


def _doubt(
    columns: Columns, choices: Choices, stimulus: int | None, rater: int | None, values: Sequence[int]
) -> InvalidInputError:
    def guess(option: str, column: int | None) -> str:
        return flag(option, "COLUMN" if column is None else columns.names[column])

    value = guess("value", values[0] if len(values) == 1 else None)
    if choices.of == "raters":
        options = f"{guess('stimulus', stimulus)} {guess('rater', rater)} {value}"
    elif len(values) > 1 and not choices.trait:
        options = guess("stimulus", stimulus)
    else:
        options = f"{guess('stimulus', stimulus)} {flag('trait', choices.trait or 'COLUMN')} {value}"
    return columns.refusal(
        f"seems to have one row a rating: name its columns, perhaps with {options} (it has "
        f"{some(columns.names)}), or give --rows stimuli if each row is another stimulus"
    )


def _describes(columns: Columns, column: int, owner: int) -> bool:
    """Whether a column is the same in all the rows of each value of `owner`, as a rater's age is."""
    given = (columns.codes(column) >= 0) & (columns.codes(owner) >= 0)
    owners = columns.codes(owner)[given]
    return n_pairs(owners, columns.codes(column)[given]) == len(np.unique(owners))


def _fits_a_scale(columns: Columns, column: int) -> bool:
    numbers = [abs(float(cell)) for cell in columns.samples[column] if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
    return not numbers or float(np.median(numbers)) <= WIDEST_SCALE


def _rating_columns(columns: Columns, choices: Choices, stimulus: int, rater: int | None) -> list[int]:
    def why_not(column: int) -> str | None:
        if column in columns.not_numeric:
            return columns.not_numeric[column]
        if rater is not None and _describes(columns, column, rater):
            return "the same throughout a rater"
        if _describes(columns, column, stimulus):
            return "the same throughout a stimulus"
        if TIMING.search(columns.names[column]):
            return "a time"
        rising = n_runs(columns.codes(column)) == n_levels(columns.codes(column)) and column == 0
        return "numbers the trials" if rising or COUNTER.search(columns.keys[column]) else None

    kept = columns.positions(choices.keep, "keep")
    others = [column for column in range(len(columns.names)) if column not in (stimulus, rater)]
    reasons = {column: why for column in others if column not in kept and (why := why_not(column))}
    reasons |= dict.fromkeys(columns.positions(choices.drop, "drop"), "dropped")
    found = [column for column in others if column not in reasons]
    if len(found) > 2 and choices.of == "traits":
        odd = {found[index] for index in off_scale(_rated_rows(columns, [stimulus], found).numbers(found))}
        reasons |= dict.fromkeys(odd - kept, "on another scale than the rest")
    columns.leave_out(reasons)
    return [column for column in found if column not in reasons]


def _rated_rows(columns: Columns, labels: Sequence[int], values: Sequence[int]) -> Columns:
    """Without instructions, fixation crosses and the like: the rows of "stimuli" that never get a number."""
    table, stimuli = columns.sheet, columns.codes(labels[0])
    answered, numeric = np.zeros((2, len(stimuli)), bool)
    for column in values:
        answered |= columns.codes(column) >= 0
        numeric |= np.array([*map(is_number, columns.levels(column)), False])[columns.codes(column)]
    used = answered & (stimuli >= 0) & np.isin(stimuli, stimuli[numeric])
    if not used.any():
        names = some([columns.names[column] for column in values])
        raise columns.refusal(f"has no row with both a stimulus and a number in {names}", "value")
    for column in labels[1:]:
        if (nameless := np.flatnonzero(used & (columns.codes(column) < 0))).size:
            line = table.rows[nameless[0]].line
            raise columns.refusal(
                f"has a rating on line {line}, but nothing there in {columns.names[column]!r}"
            )
    if used.all():
        return columns
    columns.ignored["rows without a rating"] = f"{np.count_nonzero(~used):,} of {len(used):,}"
    return Columns(
        replace(table, rows=tuple(table.rows[row] for row in np.flatnonzero(used))), columns.ignored
    )


def _refuse_mixed_rows(
    columns: Columns, choices: Choices, stimulus: int, labels: Sequence[int], values: Sequence[int]
) -> None:
    """Answers to other questions, or on other traits, would pass for ratings and repeats."""
    settled = columns.positions([*choices.drop, *choices.filtered], "drop")
    cells = columns.codes(labels[0])
    for column in labels[1:]:
        cells = np.unique(joint(cells, columns.codes(column)), return_inverse=True)[1]
    most_repeats = np.bincount(cells).max()
    for column in sorted({*range(len(columns.names))} - {*labels, *values, *settled}):
        is_kind = KIND_OF_TRIAL.fullmatch(columns.keys[column])
        if not (
            is_kind or (most_repeats > 1 and len(labels) > 1 and not COUNTER.search(columns.keys[column]))
        ):
            continue
        codes, name = columns.codes(column), columns.names[column]
        parts_repeats = n_levels(codes) <= most_repeats and n_pairs(cells, codes) >= 0.95 * len(cells)
        if n_levels(codes) > 1 and (is_kind or parts_repeats):
            kinds = [
                kind for kind, _ in Counter(columns.sheet.text(column)).most_common() if not is_missing(kind)
            ]
            raise columns.refusal(
                f"mixes rows of several {name!r} ({some(kinds, 8)}): choose one, as with "
                f"{flag('where', f'{name}={kinds[0]}')}, or pool them with {flag('drop', name)}",
                "where",
            )
    suffixes = {level: MEDIA.search(level) for level in columns.levels(stimulus)}
    strays = [level for level, suffix in suffixes.items() if not suffix]
    if stimulus not in settled and 0 < len(strays) < len(suffixes) / 2:
        name, suffix = columns.names[stimulus], next(filter(None, suffixes.values()))[0]
        raise columns.refusal(
            f"has {strays[0][:40]!r} among stimuli that are files: leave such rows out with "
            f"{flag('where', f'{name}=*{suffix}*')}, or keep them with {flag('where', f'{name}=*')}",
            "where",
        )
