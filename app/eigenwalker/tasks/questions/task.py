"""A trial is a page, and its answer is an object with a value for each of the page's items."""

import sys
from typing import Any, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.questions.question import Item, Question
from eigenwalker.tasks.task import Seat, Task
from eigenwalker.text import Prose
from eigenwalker.validation import field_error

PARTS = {"before": -3, "after": 2}
# With these, a page of full answers still fits into one request.
MAX_QUESTIONS, MAX_TEXT = 40, 2000
_PROSE: TypeAdapter[str] = TypeAdapter(Prose)


class Questions(Task):
    name = "questions"
    accompanies = True

    questions: tuple[Question, ...] = Field((), max_length=MAX_QUESTIONS)

    @model_validator(mode="after")
    def _columns_differ(self) -> Self:
        taken: set[str] = set()
        for place, question in enumerate(self.questions):
            if taken & (own := {f"q_{question.name}", *(item.column.name for item in question.items)}):
                raise field_error(f"questions.{place}.name", "must differ from those of the other questions")
            taken |= own
        return self

    def pages(self, part: int) -> list[list[Question]]:
        pages: list[list[Question]] = []
        for question in (each for each in self.questions if PARTS[each.when] == part):
            if question.new_page or not pages:
                pages.append([])
            pages[-1].append(question)
        return pages

    @property
    def items(self) -> list[Item]:
        return [item for question in self.questions for item in question.items]

    def plan(self, seat: Seat) -> list[Part]:
        """A part is read for every rating that is saved, so it holds no wording."""
        parts = []
        for number in PARTS.values():
            if pages := self.pages(number):
                trials = [Trial(shown={"questions": [each.name for each in page]}) for page in pages]
                rules = [[_rule(question) for question in page] for page in pages]
                parts.append(Part(self.name, len(pages), in_blocks(trials), rules, number=number))
        return parts

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        rules = part.data[number]
        asked = [column for columns, *_rest in rules for column in columns]
        if not isinstance(value, dict) or value.keys() - asked:
            raise InvalidInputError(f"value must be an object with {', '.join(asked)}.", field="value")
        for columns, kind, required, low, high in rules:
            given = [value.get(column) for column in columns]
            if not all(each is None or _fits(each, kind, low, high) for each in given):
                raise InvalidInputError(_("This answer does not fit its question."), field=columns[0])
            if required and (not any(given) if kind == "several" else None in given):
                raise InvalidInputError(_("Please answer this question."), field=columns[0])
        return part.trial(number)

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        def shown(question: Question) -> dict[str, Any]:
            return question.model_dump() | {"columns": [item.column.name for item in question.items]}

        return {"pages": [list(map(shown, page)) for page in self.pages(part.number)], "max_text": MAX_TEXT}


def _rule(question: Question) -> list[Any]:
    bounds = (1, len(question.options)) if question.options else (question.min, question.max)
    return [[item.column.name for item in question.items], question.kind, question.required, *bounds]


def _fits(value: Any, kind: str, low: float | None, high: float | None) -> bool:
    if kind == "several":
        return type(value) is bool
    if kind == "text":
        try:
            return bool(_PROSE.validate_python(value).strip()) and len(value) <= MAX_TEXT
        except ValidationError:
            return False
    if type(value) is not int and (kind != "number" or type(value) is not float):
        return False
    largest = sys.float_info.max if type(value) is float else 2**53
    return bool(abs(value) <= largest and (low is None or low <= value) and (high is None or value <= high))


TASK = Questions
