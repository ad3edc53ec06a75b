"""A study as its form and its file state it."""

from typing import Self

import orjson
from pydantic import Field

from eigenwalker.rating.design import Design
from eigenwalker.spreadsheet import decode
from eigenwalker.text import Line
from eigenwalker.validation import refusing_invalid

MAX_FILE_BYTES = 256 * 1024


class Definition(Design):
    title: Line
    set: Line | None = Field(None, description="A walker set's id; None is the built-in set.")

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.model_fields})

    def changed(self, **changes: object) -> Self:
        with refusing_invalid():
            return self.model_validate(dict(self) | changes)


def read_definition(content: bytes, name: str) -> Definition:
    with refusing_invalid():
        return Definition.model_validate_json(decode(content, name))


def write_definition(definition: Definition) -> bytes:
    fields = {"title": definition.title, "set": definition.set} | definition.design.model_dump(mode="json")
    return orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
