"""A study as its form and its file state it."""

from typing import Self

import orjson
from pydantic import Field, field_validator

from eigenwalker.errors import InvalidInputError
from eigenwalker.sessions.design import Design
from eigenwalker.spreadsheet import decode
from eigenwalker.text import Line, fold
from eigenwalker.validation import refusing_invalid

MAX_FILE_BYTES = 256 * 1024


def _keyword(word: object) -> object:
    return fold(word).replace("-", "_").replace(" ", "_") if isinstance(word, str) else word


class Definition(Design):
    title: Line
    set: Line | None = Field(None, description="A walker set's id; None is the built-in set.")

    @field_validator("task", "conditions", "demographics", mode="before")
    @classmethod
    def _as_keywords(cls, given: object) -> object:
        """People write "Kinematics only" or "size-normalised"."""
        return list(map(_keyword, given)) if isinstance(given, list) else _keyword(given)

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})

    def changed(self, **changes: object) -> Self:
        with refusing_invalid():
            return self.model_validate(dict(self) | changes)


def read_definition(content: bytes, name: str) -> Definition:
    try:
        fields = orjson.loads(decode(content, name))
    except orjson.JSONDecodeError as error:
        raise InvalidInputError(f"{name} is not valid JSON at line {error.lineno}: {error.msg}.") from None
    with refusing_invalid():
        return Definition.model_validate(fields)


def write_definition(definition: Definition) -> bytes:
    fields = {"title": definition.title, "set": definition.set} | definition.design.model_dump(mode="json")
    return orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
