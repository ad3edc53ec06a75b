"""A study as its form and its file state it: one flat list of its own fields and those of all tasks."""

from typing import Any, Self

import orjson
from pydantic import Field, GetJsonSchemaHandler, model_validator

from eigenwalker.errors import InvalidInputError
from eigenwalker.sessions.design import Design
from eigenwalker.spreadsheet import decode
from eigenwalker.tasks.registry import TASKS, tasks_of
from eigenwalker.text import Line, fold
from eigenwalker.validation import field_error, refusing_invalid

MAX_FILE_BYTES = 256 * 1024
KEYWORD_FIELDS = ("task", "conditions", "demographics", "scale_design", "condition_design")
# Release 0.1 wrote these into every file, with values that a form experiment never used.
_UNUSED_BY_FORM = {
    "views",
    "counterbalanced",
    "conditions",
    "display_s",
    "answers_after_display",
    "repeats",
    "walkers_each",
}
MAIN_TASKS = [name for name, task in TASKS.items() if not task.accompanies]


def _defaults(name: str) -> list[Any]:
    """How a study file may state a setting that its own task does not have."""
    tasks = (TASKS["rating"], *TASKS.values())  # Files are written with the first, as they always were.
    fields = (task.model_fields[name] for task in tasks if name in task.model_fields)
    return [orjson.loads(orjson.dumps(None if each.is_required() else each.default)) for each in fields]


def _keywords(given: object) -> object:
    """People write "Kinematics only" or "size-normalised"."""
    if isinstance(given, list):
        return [_keywords(word) if isinstance(word, str) else word for word in given]
    return fold(given).replace("-", "_").replace(" ", "_") if isinstance(given, str) else given


def settings_of(design: Design) -> dict[str, Any]:
    """The design with the defaults of its tasks filled in, and without the settings of others."""
    settings = design.model_dump(mode="json", include=set(Design.model_fields))
    for task in tasks_of(design):
        settings |= task.model_dump(mode="json")
    return settings


class Definition(Design):
    title: Line
    set: Line | None = Field(None, description="A walker set's id; None is the built-in set.")

    @model_validator(mode="before")
    @classmethod
    def _checked_by_its_tasks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = given | {name: _keywords(given[name]) for name in KEYWORD_FIELDS if name in given}
        if given.get("task") == "form" and given.keys() >= _UNUSED_BY_FORM and "dot_mm" not in given:
            given = {name: value for name, value in given.items() if name not in _UNUSED_BY_FORM}
        design = Design.model_validate(given)
        if design.task not in MAIN_TASKS:
            raise field_error("task", f"must be one of {', '.join(MAIN_TASKS)}")
        settings = settings_of(design)
        for name in given.keys() - settings.keys() - cls.model_fields.keys():
            if given[name] not in _defaults(name):
                raise field_error(name, f"must not be set, as the task {design.task!r} has no such setting")
        unused = {name: _defaults(name)[0] for task in TASKS.values() for name in task.model_fields}
        return unused | given | settings

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler.resolve_ref_schema(handler(core))
        own = set(schema["properties"])
        for task in TASKS.values():
            of_task = handler.resolve_ref_schema(handler(task.__pydantic_core_schema__))["properties"]
            for name in sorted(of_task.keys() - own):
                # A setting that its own task requires is null in the file of another.
                schema["properties"].setdefault(name, {"anyOf": [{"type": "null"}]})["anyOf"].append(
                    of_task[name]
                )
        return schema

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
    fields = {"title": definition.title, "set": definition.set} | definition.model_dump(mode="json")
    return orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
