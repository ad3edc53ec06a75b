"""Pydantic's findings as one of our refusals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ValidationError

from eigenwalker.errors import InvalidInputError
from eigenwalker.text import Label

MAX_PROBLEMS_NAMED = 3


def _field(problem: Mapping[str, Any]) -> str:
    return "" if problem["type"] == "json_invalid" else ".".join(map(str, problem["loc"]))


def _describe(problem: Mapping[str, Any]) -> str:
    field, message = _field(problem), problem["msg"].removeprefix("Value error, ")
    if field in ("", "body") and problem["type"] == "value_error":
        return str(message)
    return f"{field or 'body'}{' ' if message.startswith('must') else ': '}{message}"


def invalid_input(problems: Sequence[Mapping[str, Any]]) -> InvalidInputError:
    sentence = "; ".join(map(_describe, problems[:MAX_PROBLEMS_NAMED])).rstrip(".") + "."
    # A key of the user's own may hold a lone surrogate, which no reply could encode.
    sentence, field = (text.encode(errors="replace").decode() for text in (sentence, _field(problems[0])))
    return InvalidInputError(sentence, field=field or None)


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
