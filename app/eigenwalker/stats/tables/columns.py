"""What the readers of all shapes share: the user's choices, a table's columns, and the result."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.spreadsheet import Sheet, column_key, is_missing, is_number, missing_codes
from eigenwalker.stats.ratings import Ratings

RowMeaning = Literal["stimuli", "raters"]
Of = Literal["raters", "traits"]

TEXT, EMPTY, HEADER = "text", "empty", "part of the header"
SAMPLE_CELLS = 100
# Names only say which of two columns is the raters' and which the stimuli's. The shape is told by content.
RATERS = re.compile(r"rater|judge|respondent|responseid|observer|listener|annotator|coder|worker|prolific")
PEOPLE = re.compile(r"participant|subj|^(user|pid|ppt?|vpn?)(id)?$")
STIMULI = re.compile(r"stim|walker|^(face|item|target|image|img|picture|photo|video|clip|sound|voice)")
TIMING = re.compile(
    r"(?i:(?<![a-z])(rt|ms)(?![a-z])|time(?!id|less|ly)|duration|latency|click|submit|started|stopped)|RT"
)
MEDIA = re.compile(
    r"\.(jpe?g|png|gif|bmp|tiff?|webp|svg|wav|mp[34]|ogg|flac|m4[av]|mov|avi|webm|c3d|bvh)\b", re.I
)


@dataclass(frozen=True)
class Choices:
    """The options of `read_stimulus_table`."""

    of: Of
    drop: Collection[str]
    keep: Collection[str]
    stimulus: str | None
    rater: str | None
    values: Sequence[str]
    trait: str | None
    rows: RowMeaning | None
    filtered: Collection[str]


@dataclass(frozen=True, eq=False)
class StimulusTable:
    """`values` has shape (stimuli, columns), with NaN for missing cells. `ignored` gives reasons by name.

    `layout` says how a table was read whose rows are not stimuli, and `repeated` has its single ratings if a
    rater gave a stimulus several.
    """

    source: str
    stimuli: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats
    ignored: Mapping[str, str]
    layout: str = ""
    repeated: Ratings | None = None
    simulated: bool = False

    @property
    def ratings(self) -> Ratings:
        """Where the columns are raters."""
        return self.repeated or Ratings.from_table(self.values)


@dataclass(frozen=True, eq=False)
class Columns:
    """`ignored` collects what was not taken as data, and why."""

    sheet: Sheet
    ignored: dict[str, str] = field(default_factory=dict)
    _codes: dict[int, Ints] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> list[str]:
        names = [self.sheet.label(column) for column in range(len(self.sheet.header))]
        counts = Counter(names)
        return [
            name if counts[name] == 1 else f"{name} (column {n})" for n, name in enumerate(names, start=1)
        ]

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.sheet.header]

    @cached_property
    def samples(self) -> list[list[str]]:
        """The first cells of each column that are not missing."""
        return [
            list(islice((cell for cell in self.sheet.text(column) if not is_missing(cell)), SAMPLE_CELLS))
            for column in range(len(self.names))
        ]

    @cached_property
    def not_numeric(self) -> dict[int, str]:
        return {
            column: TEXT if cells else EMPTY
            for column, cells in enumerate(self.samples)
            if not cells or 2 * sum(map(is_number, cells)) < len(cells)
        }

    def holds(self, column: int, pattern: re.Pattern[str]) -> bool:
        """Whether a good part of a column of text has this pattern."""
        cells = self.samples[column]
        return column in self.not_numeric and 5 * sum(bool(pattern.search(c)) for c in cells) > len(cells)

    def position(self, name: str, option: str) -> int:
        if name in self.names:
            return self.names.index(name)
        if column_key(name) not in (keys := [column_key(each) for each in self.names]):
            raise self.refusal(f"has no column {name!r}, only {some(self.names)}", option)
        return keys.index(column_key(name))

    def positions(self, names: Collection[str], option: str) -> set[int]:
        return {self.position(name, option) for name in names}

    def codes(self, column: int) -> Ints:
        """Each row's value as a number from 0, in order of first appearance, and -1 where it is missing."""
        if column not in self._codes:
            cells = self.sheet.text(column)
            levels = {cell: code for code, cell in enumerate(self.levels(column))}
            self._codes[column] = np.array([levels.get(cell, -1) for cell in cells], np.intp)
        return self._codes[column]

    def levels(self, column: int) -> list[str]:
        return [cell for cell in dict.fromkeys(self.sheet.text(column)) if not is_missing(cell)]

    def numbers(self, columns: Sequence[int]) -> Floats:
        return self.sheet.numbers(columns)

    def without_codes(self, values: Floats) -> Floats:
        for code in missing_codes(values):
            self.ignored[f"the value {code:g}"] = "a code for a missing rating"
            values = np.where(values == code, np.nan, values)
        return values

    def leave_out(self, reasons: Mapping[int, str]) -> None:
        named = (
            column for column in sorted(reasons) if self.sheet.header[column] or reasons[column] != EMPTY
        )
        self.ignored.update({self.names[column]: reasons[column] for column in named})

    def refusal(self, problem: str, option: str = "file") -> InvalidInputError:
        return InvalidInputError(f"{self.sheet.name} {problem}.", field=option)


def some(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(name[:60] for name in names[:most]) + (", …" if len(names) > most else "")


def flag(option: str, value: str) -> str:
    return f"--{option} {shlex.quote(value)}"


def off_scale(values: Floats) -> list[int]:
    """The columns whose typical value lies far outside the usual columns' range, as ages do among ratings."""
    given = np.flatnonzero(~np.isnan(values).all(axis=0))
    if len(given) < 3:
        return []
    values = values[:, given]
    low, high = np.median(np.nanmin(values, axis=0)), np.median(np.nanmax(values, axis=0))
    away = np.abs(np.nanmedian(values, axis=0) - (low + high) / 2)
    return [int(column) for column in given[away > 2.5 * max(high - low, 2)]]
