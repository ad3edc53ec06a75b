"""Pydantic's findings as one of our refusals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

from pydantic import BaseModel, ValidationError

from eigenwalker.errors import InvalidInputError
from eigenwalker.i18n import N_, Message, _
from eigenwalker.text import Label

MAX_PROBLEMS_NAMED = 3

# Pydantic's wording is for programmers.
_PLAIN = {
    "missing": N_("{field} must be given"),
    "string_too_short": N_("{field} must not be blank"),
    "string_too_long": N_("{field} must have at most {max_length} characters"),
    "control_character": N_("{field} must not hold the control character {code}"),
    "greater_than": N_("{field} must be above {gt}"),
    "greater_than_equal": N_("{field} must be at least {ge}"),
    "less_than": N_("{field} must be below {lt}"),
    "less_than_equal": N_("{field} must be at most {le}"),
    "literal_error": N_("{field} must be {expected}"),
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], N_("{field} must be a whole number")),
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], N_("{field} must be a number")),
}
# Only researchers and programs send lists.
_OF_LISTS = {
    "too_short": "must have at least {min_length} entries",
    "too_long": "must have no more than {max_length}",
    **dict.fromkeys(["tuple_type", "list_type"], "must be a list"),
}


def _encodable(text: str) -> str:
    """A key of the user's own may hold a lone surrogate, which no reply could encode."""
    return text.encode(errors="replace").decode()


def _field(problem: Mapping[str, Any]) -> str:
    return "" if problem["type"] == "json_invalid" else _encodable(".".join(map(str, problem["loc"])))


def _describe(problem: Mapping[str, Any]) -> str:
    field, message = _field(problem), _encodable(problem["msg"].removeprefix("Value error, ").rstrip("."))
    if english := _PLAIN.get(problem["type"]):
        limits = {name: str(limit) for name, limit in problem.get("ctx", {}).items()}
        return Message(english, limits | {"field": field or "body"})
    if plain := _OF_LISTS.get(problem["type"]):
        message = plain.format(**problem.get("ctx", {})).replace("have at least 1 entries", "not be empty")
    if field in ("", "body") and problem["type"] == "value_error":
        return str(message)
    return f"{field or 'body'}{' ' if message.startswith('must') else ': '}{message}"


def invalid_input(problems: Sequence[Mapping[str, Any]]) -> InvalidInputError:
    # A list whose only entry was refused is not too short as well.
    inside = {problem["loc"][:end] for problem in problems for end in range(len(problem["loc"]))}
    problems = [each for each in problems if each["type"] != "too_short" or each["loc"] not in inside]
    clauses = map(_describe, problems[:MAX_PROBLEMS_NAMED])
    faults = reduce(lambda first, second: _("{first}; {second}", first=first, second=second), clauses)
    return InvalidInputError(_("{faults}.", faults=faults), field=_field(problems[0]) or None)


def field_error(field: str, message: str) -> ValidationError:
    """For a model's validator to raise about one of its fields."""
    problem: Any = {"type": "value_error", "loc": (field,), "input": None, "ctx": {"error": message}}
    return ValidationError.from_exception_data(field, [problem])


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid_input(error.errors()) from None


class _Named(BaseModel):
    name: Label


def checked_name(name: str) -> str:
    """An account's or a set's name as it is stored."""
    with refusing_invalid():
        return _Named(name=name).name
