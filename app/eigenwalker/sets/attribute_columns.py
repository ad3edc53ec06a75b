"""A table's columns as attributes: each one's type, unit, levels and codes for missing values."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, get_args

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.sets.answers import Interview
from eigenwalker.sets.attributes import SEXES, UNIT, Value
from eigenwalker.sets.log import some
from eigenwalker.sets.matching import FILE_COLUMNS, PERSON_COLUMNS
from eigenwalker.spreadsheet import (
    Row,
    Sheet,
    column_key,
    is_missing,
    is_number,
    missing_codes,
    parse_numbers,
)
from eigenwalker.spreadsheet.rows import JOINER
from eigenwalker.text import counted, fold

AttributeKind = Literal["number", "category", "ignore"]

MAX_ATTRIBUTES = 200
MAX_TEXT_LENGTH = 200
MAX_LEVELS_COMPARED = 30
NOT_KNOWN = re.compile(
    r"#[a-z/0]+[!?]|n[./]? ?[ad]\.?|k\.? ?a\.?|unknown|not (done|known|available|determined)"
)
IDENTIFYING = {column_key(name) for name in FILE_COLUMNS + PERSON_COLUMNS}


@dataclass
class Attribute:
    """`values` has one entry a row, `missing` the codes, and `levels` what each spelling is taken as."""

    header: str
    name: str
    kind: AttributeKind
    values: list[Value | None] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    levels: dict[str, str] = field(default_factory=dict)

    def summary(self) -> str:
        known = [value for value in self.values if value is not None]
        if not known:
            return "no values"
        if self.kind == "number":
            shown = f"{min(known):.10g} to {max(known):.10g}"
        else:
            shown = some([f"{level} ({count})" for level, count in Counter(known).most_common()])
        return f"{shown}; known in {len(known)} of {counted(len(self.values), 'row')}"


def one_spelling(cells: Sequence[str]) -> list[str]:
    """Texts that differ only in case, spacing or a final full stop, each as it was first written."""
    first: dict[str, str] = {}
    return [
        first.setdefault(fold(cell).rstrip("."), " ".join(cell.split())[:MAX_TEXT_LENGTH]) for cell in cells
    ]


def read_attributes(
    table: Sheet, units: Sequence[str], taken: Collection[int | None], interview: Interview
) -> list[Attribute]:
    """The named columns that are not `taken`. `units` is a row of them from under the header, or empty."""
    columns = [column for column, name in enumerate(table.header) if name and column not in taken]
    if len(columns) > MAX_ATTRIBUTES:
        raise TooLargeError(f"{table.name} has {len(columns):,} attributes; the limit is {MAX_ATTRIBUTES}.")
    found: dict[int, Attribute] = {}
    numerals = [[""] * len(table.rows) for _ in table.header]
    for column in columns:
        header = table.header[column][:MAX_TEXT_LENGTH]
        table.find(table.header[column])  # Refuses two columns of one name.
        cells = table.text(column)
        unit, bare = _without_unit(cells)
        starts = [f"{name}=" for name in (header, UNIT.sub("", header))]
        codes = interview.said("missing", *starts)
        attribute = found[column] = Attribute(
            header, header, _kind(header, bare, codes, interview.said("attribute", *starts), interview)
        )
        attribute.missing = [code for code in codes if code]
        if attribute.kind == "category":
            _read_levels(attribute, cells, interview)
        elif attribute.kind == "number":
            numerals[column] = _numerals(attribute, bare, interview)
            unit = (unit or "".join(units[column : column + 1])).strip("()[] ")[:20]
            if unit and not UNIT.search(header) and re.split(r"[\W_]", header)[-1] != unit:
                attribute.name = f"{header} ({unit})"

    numeric = [column for column in columns if found[column].kind == "number"]
    lines = [Row(row.line, JOINER.join(cells)) for row, *cells in zip(table.rows, *numerals, strict=True)]
    for column, numbers in zip(numeric, parse_numbers(lines, numeric, table.name).T, strict=True):
        attribute = found[column]
        said = interview.said("missing", f"{attribute.header}=", f"{UNIT.sub('', attribute.header)}=")
        numeric_codes = _given_codes(said) if said else _proposed_codes(attribute, numbers, interview)
        attribute.values = [None if math.isnan(n) or n in numeric_codes else n for n in numbers.tolist()]
    return list(found.values())


def _is_unknown(cell: str) -> bool:
    return is_missing(cell) or NOT_KNOWN.fullmatch(fold(cell)) is not None


def _without_unit(cells: Sequence[str]) -> tuple[str, list[str]]:
    """The unit, if the numbers that have one have the same, as in "1.62 m", and the cells without it."""
    endings = Counter(re.split(r"\d", cell)[-1].strip() for cell in cells if re.search(r"\d", cell))
    units = [ending for ending in endings if re.search(r"[^\W\d]|[%°]", ending)]
    if len(units) != 1 or 2 * endings[units[0]] < endings.total():
        return "", [*cells]
    return units[0], [
        bare if is_number(bare := cell.removesuffix(units[0]).strip()) else cell for cell in cells
    ]


def _kind(
    header: str, cells: Sequence[str], codes: Collection[str], said: Sequence[str], interview: Interview
) -> AttributeKind:
    kinds: dict[str, AttributeKind] = {kind: kind for kind in get_args(AttributeKind)}
    if said:
        if said[-1] not in kinds:
            raise InvalidInputError(
                f"{header!r} can be {', '.join(kinds)}, not {said[-1]!r}.", field="attribute"
            )
        return kinds[said[-1]]
    if column_key(header) in IDENTIFYING:
        return "ignore"
    known = [cell for cell in cells if not _is_unknown(cell) and cell not in codes]
    words = [cell for cell in known if not is_number(cell)]
    kind: AttributeKind = "number" if 2 * len(words) < len(known) or not known else "category"
    if 0 < len(words) < len(known) and (kind == "number" or len({*known} - {*words}) > 2):
        taken_as = "numbers, with those as missing" if kind == "number" else "categories"
        shown = some([repr(word[:40]) for word in dict.fromkeys(words)])
        interview.doubt("attribute", f"{header!r} holds numbers and also {shown}; it is taken as {taken_as}.")
    return kind


def _numerals(attribute: Attribute, cells: Sequence[str], interview: Interview) -> list[str]:
    words = [cell for cell in dict.fromkeys(cells) if not is_number(cell) and not is_missing(cell)]
    if words:
        interview.notes.append(
            f"In {attribute.header!r}, {some([repr(word[:40]) for word in words])} counts as missing."
        )
    attribute.missing += [word for word in words if word not in attribute.missing]
    return [cell if is_number(cell) else "" for cell in cells]


def _given_codes(said: Sequence[str]) -> list[float]:
    rows = [Row(1, code) for code in said if is_number(code)]
    return [float(code) for code in parse_numbers(rows, [0], "The missing codes").ravel()]


def _proposed_codes(attribute: Attribute, numbers: Floats, interview: Interview) -> list[float]:
    codes = missing_codes(numbers, distance=0.5)
    # -1 or -9 is close to the rest, but alone below zero.
    negative = np.unique(numbers[numbers < 0]).tolist()
    if negative in ([-1], [-9]) and len(np.unique(numbers[numbers >= 0])) > 3:
        codes = sorted({*codes, *negative})
    attribute.missing += [f"{code:g}" for code in codes]
    for code in codes:
        if code in missing_codes(numbers):
            interview.notes.append(f"In {attribute.header!r}, {code:g} counts as missing.")
        else:
            interview.doubt(
                "missing", f"In {attribute.header!r}, {code:g} may be a value; it is taken as missing."
            )
    return codes


def _read_levels(attribute: Attribute, cells: Sequence[str], interview: Interview) -> None:
    given = {fold(code) for code in attribute.missing}

    def is_level(cell: str) -> bool:
        # Among words, "none" is an answer, as in a column of walking aids.
        return fold(cell) not in given and (fold(cell) == "none" or not _is_unknown(cell))

    spelled = one_spelling(cells)
    levels = [level for level in dict.fromkeys(spelled) if is_level(level)]
    said = {
        level: answers[-1]
        for level in levels[:MAX_ATTRIBUTES]
        if (answers := interview.said("level", f"{attribute.header}:{level}="))
    }
    attribute.levels = (
        {level: level for level in levels} | _same_levels(attribute.header, levels, said, interview) | said
    )
    attribute.values = [attribute.levels.get(level) or None for level in spelled]
    attribute.missing += [
        cell
        for cell in dict.fromkeys(cells)
        if not is_level(cell) and not is_missing(cell) and fold(cell) not in given
    ]


def _same_levels(
    header: str, levels: Sequence[str], said: Collection[str], interview: Interview
) -> dict[str, str]:
    """The spellings that seem to stand for another."""
    sexes = {level: SEXES[key] for level in levels if (key := fold(level).rstrip(".")) in SEXES}
    is_sex = len(sexes) == len(levels) or any(len(level) > 2 for level in sexes)
    if is_sex and len({*sexes.values()}) < len(sexes):
        interview.notes.append(
            f"In {header!r}, {some([*sexes])} are taken as {' and '.join(sorted({*sexes.values()}))}."
        )
        return sexes
    same = {}
    for place, level in enumerate(levels if len(levels) <= MAX_LEVELS_COMPARED else ()):
        key = fold(level).rstrip(".")
        others = {fold(other): other for other in levels if other != level and fold(other)[:1] == key[:1]}
        longer = [
            other for other in others if len(key) <= 3 and re.match(rf"{re.escape(key)}[a-z]{{2}}", other)
        ]
        earlier = [
            other
            for other in others
            if levels.index(others[other]) < place and not re.search(r"\d| i+$", other + key)
        ]
        alike = longer or get_close_matches(key, earlier, cutoff=0.88)
        if len(alike) == 1 and level not in said and others[alike[0]] not in said:
            same[level] = others[alike[0]]
            interview.doubt("level", f"In {header!r}, {level!r} may mean {same[level]!r}, and is taken so.")
    return same
