"""What is known about people: numbers or text, by name. A name may end in its unit, as in "height (m)"."""

import re
from collections.abc import Iterable, Mapping, Sequence

from eigenwalker.errors import InvalidInputError
from eigenwalker.spreadsheet import column_key
from eigenwalker.text import fold

Value = str | float
Attributes = Mapping[str, Value]

UNIT = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]$")
SEXES = dict.fromkeys(("m", "male", "man"), "male") | dict.fromkeys(("f", "w", "female", "woman"), "female")


def bare_key(name: str) -> str:
    return column_key(UNIT.sub("", name))


def agreed(used: Sequence[Attributes], others: Sequence[Attributes]) -> tuple[Attributes, list[str]]:
    """One person's attributes from the rows of their trials, and the names on which those rows disagree.

    Rows whose trials were not used only fill in what the used ones leave empty.
    """
    found: dict[str, set[Value]] = {}
    for rows in (others, used):
        for name in names_in(rows):
            found[name] = {row[name] for row in rows if name in row}
    disputed = [name for name, values in found.items() if len(values) > 1]
    return {name: values.pop() for name, values in found.items() if name not in disputed}, disputed


def names_in(rows: Iterable[Attributes]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def find_attribute(names: Sequence[str], wanted: str) -> str:
    for key_of in (column_key, bare_key):
        for name in names:
            if key_of(name) == column_key(wanted):
                return name
    known = ", ".join(map(repr, names)) or "none"
    raise InvalidInputError(f"This set has no attribute {wanted!r}; it has {known}.", field="attribute")


def spelled_like(rows: Sequence[Attributes], model: Sequence[Attributes]) -> list[Attributes]:
    """Rows with the `model` rows' names for the same attributes, so that "Gender: F" joins "sex: female".

    A column that is coded otherwise, such as a sex of 1 or 2, stays apart: its meaning cannot be guessed.
    """
    usual = {column_key(name): name for name in names_in(model)}
    if all(column_key(name) != "sex" for name in names_in(rows)):
        usual["gender"] = "sex"
    respelled: list[dict[str, Value]] = [{} for _ in rows]
    for name in names_in(rows):
        label = usual.get(column_key(name)) or usual.get(column_key(name).removesuffix("years"))
        values = {index: row[name] for index, row in enumerate(rows) if name in row}
        if label == "sex" and all(fold(str(value)) in SEXES for value in values.values()):
            values = {index: SEXES[fold(str(value))] for index, value in values.items()}
        elif label == "sex" or (label and any(isinstance(value, str) for value in values.values())):
            label = f"{name} (new walkers)"
        for index, value in values.items():
            respelled[index][label or name] = value
    return [*respelled]
