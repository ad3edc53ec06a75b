"""Knows a long table by its content: two of its columns cross, as raters and stimuli do."""

import math
import re
from collections.abc import Collection
from itertools import combinations, product

import numpy as np

from eigenwalker.arrays import Ints
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.tables.columns import MEDIA, PEOPLE, RATERS, STIMULI, TEXT, Choices, Columns

FEW_COLUMNS, MOST_COLUMNS = 10, 200
MOST_ROWS = 20_000
# In standard errors. Columns of ratings are many, so two of them must be further from chance.
CROSSED_TEXT, CROSSED_ONCE, CROSSED_NUMBERS = 1.5, 2.2, 3.5
MANY_LEVELS = 5
HAS_WORDS = re.compile(r"[^\W\d_]{2}|^[^\W\d_]")
GENERATED_ID = re.compile(r"[0-9a-f]{8}|\d\d:\d\d")
BLANK_STEM = re.compile(r"[vx]?|var|col(umn)?|field|unnamed")
NAMED = re.compile(r"[^\W\d_]{3,}")
AGREEING_R = 0.4


def is_long(columns: Columns, choices: Choices) -> bool:
    spared = columns.positions(choices.drop, "drop") | columns.positions(choices.keep, "keep")
    labels = [column for column in repeating(columns) if column not in spared]
    texts = [column for column, why in columns.not_numeric.items() if why == TEXT]
    named = [column for column in labels if _is_named(columns, column)]
    if len(named) > 1 or any(columns.holds(column, MEDIA) for column in labels):
        return not _names_the_stimuli(columns, texts, (STIMULI,))
    # Stimuli that have names of their own may well be crossed, as actors are with emotions.
    if _names_the_stimuli(columns, texts[:1], ()):
        return False
    # A first column without a name holds the row numbers that R and pandas write.
    numbered = bool(columns.keys[0]) and n_levels(columns.codes(0)) == len(columns.sheet.rows)
    if not numbered and (
        named or any(n_levels(columns.codes(c)) >= MANY_LEVELS for c in {*labels} & {*texts})
    ):
        return True
    crossed = best_pair(columns, labels) or any(_has_equal_blocks(columns, column) for column in labels)
    if not crossed:
        return not numbered and not spared and _may_be_sparse(columns)
    return not (numbered and STIMULI.search(columns.keys[0]))


def _may_be_sparse(columns: Columns) -> bool:
    """Three columns, too short to show a crossing, of which two could still be raters and stimuli."""
    if len(columns.names) != 3:
        return False
    stems = {re.sub(r"(\d+|.)$", "", key) for key in columns.keys}
    if len(stems) == 1 and not BLANK_STEM.fullmatch(stems.pop()):  # As in "judge A" or "r1".
        return False
    n_rows = len(columns.sheet.rows)
    if not columns.not_numeric:
        values = columns.numbers(range(3)).T
        if pearson(values, np.roll(values, 1, axis=0)).min() > AGREEING_R:
            return False
        # Words that head numbers in no order are traits or raters: ids would be sorted by one of them.
        if all(map(NAMED.fullmatch, columns.keys)) and (np.diff(values) < 0).any(axis=1).all():
            return False
    labels = [
        columns.codes(column)
        for column, cells in enumerate(columns.samples)
        if column in columns.not_numeric or all(cell.isdigit() for cell in cells)
        if 1 < n_levels(columns.codes(column)) < n_rows
    ]
    return any(n_pairs(*pair) == n_rows for pair in combinations(labels, 2))


def repeating(columns: Columns) -> list[int]:
    """The columns that could name raters or stimuli: each of their values comes twice, on average."""
    narrow = len(columns.names) <= MOST_COLUMNS
    return [
        column
        for column, cells in enumerate(columns.samples)
        if column in columns.not_numeric or (narrow and all(cell.isdigit() for cell in cells))
        if 1 < n_levels(codes := columns.codes(column)) <= np.count_nonzero(codes >= 0) / 2
    ]


def best_pair(columns: Columns, labels: Collection[int], anchor: int | None = None) -> tuple[int, int] | None:
    """The two columns that cross most clearly, if any do. The first is `anchor`, where that is given."""
    few = len(columns.names) <= FEW_COLUMNS
    anchors = [c for c in labels if few or _is_orderly(columns, c)] if anchor is None else [anchor]
    scores = {}
    for one, other in product(anchors, labels):
        n_texts = (one in columns.not_numeric) + (other in columns.not_numeric)
        codes = columns.codes(one)[:MOST_ROWS], columns.codes(other)[:MOST_ROWS]
        never_twice = few and _is_orderly(columns, one) and n_pairs(*codes) == len(codes[0])
        needed = CROSSED_TEXT if n_texts == 2 else CROSSED_ONCE if never_twice else CROSSED_NUMBERS
        if (score := _crossing(*codes)) >= needed:
            scores[one, other] = n_texts, score
    return max(scores, key=scores.__getitem__, default=None)


def n_levels(codes: Ints) -> int:
    return int(codes.max(initial=-1)) + 1


def n_pairs(one: Ints, other: Ints) -> int:
    """How many combinations of the two occur."""
    return len(np.unique(joint(one, other)))


def joint(one: Ints, other: Ints) -> Ints:
    return (one + 1) * (n_levels(other) + 1) + other + 1


def n_runs(codes: Ints) -> int:
    return int(np.count_nonzero(np.diff(codes[codes >= 0]))) + 1


def _is_named(columns: Columns, column: int) -> bool:
    """Named like raters or stimuli, but neither "rater B" among raters nor a property such as "face_sex"."""
    key = columns.keys[column]
    is_rating = not _is_orderly(columns, column) and sum(k[:5] == key[:5] for k in columns.keys) > 1
    hinted = any(hint.search(key) for hint in (RATERS, PEOPLE, STIMULI))
    return hinted and not is_rating and not re.search(r"\d|(sex|gender|[^m]age|type|race|set|group)$", key)


def _names_the_stimuli(columns: Columns, texts: Collection[int], hints: Collection[re.Pattern[str]]) -> bool:
    return any(
        columns.holds(column, HAS_WORDS)
        and not columns.holds(column, GENERATED_ID)
        and n_levels(columns.codes(column)) > 0.9 * len(columns.sheet.rows)
        and (columns.holds(column, MEDIA) or all(hint.search(columns.keys[column]) for hint in hints))
        for column in texts
    )


def _is_orderly(columns: Columns, column: int) -> bool:
    """Text, or numbers that come in blocks or equally often, as ratings do not."""
    codes = columns.codes(column)
    in_blocks = n_runs(codes) == n_levels(codes)
    return column in columns.not_numeric or in_blocks or np.ptp(np.bincount(codes[codes >= 0])) == 0


def _has_equal_blocks(columns: Columns, column: int) -> bool:
    """As when each rater's rows follow the last one's. Sorted ratings come in blocks of any size."""
    codes = columns.codes(column)
    sizes = np.bincount(codes[codes >= 0])
    return n_runs(codes) == len(sizes) >= MANY_LEVELS and sizes.min() == sizes.max() > 2


def _crossing(one: Ints, other: Ints) -> float:
    """By how many standard errors fewer rows agree in both columns than if the columns were unrelated."""
    given = (one >= 0) & (other >= 0)
    one, other = one[given], other[given]

    def agreeing(codes: Ints) -> float:
        counts = np.unique(codes, return_counts=True)[1]
        return float(counts @ (counts - 1)) / 2

    expected = agreeing(one) * agreeing(other) / max(math.comb(len(one), 2), 1)
    if (
        min(n_levels(one), n_levels(other)) > 1
        and len(one) == n_pairs(one, other) == n_levels(one) * n_levels(other) >= 12
    ):
        return CROSSED_NUMBERS + expected  # Every combination once: too small a table to test, but no chance.
    return (expected - agreeing(joint(one, other))) / math.sqrt(expected) if expected else 0
