"""Which ratings an analysis uses. One model serves query parameters, command options and Python."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from eigenwalker.sessions.rater import Country, LanguageCode, Sex
from eigenwalker.tasks.questions.stored import parse_condition
from eigenwalker.text import Line, Prose
from eigenwalker.traits.quality import Flag
from eigenwalker.validation import refusing_invalid

PUBLIC_VISITS = "public"
MAX_STUDIES = 100
MAX_ANSWERS = 50

Day = Annotated[date, Field(ge=date(1970, 1, 1), le=date(9998, 12, 31))]


class Filters(BaseModel):
    """None is on by default. A rater who gave no age, sex or country passes no filter on it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    exclude: tuple[Flag, ...] = Field((), description="Leave out sessions with any of these quality flags.")
    study: tuple[str, ...] = Field(
        (),
        max_length=MAX_STUDIES,
        description="Studies' codes, in place of the common pool; `public` keeps public visits only.",
    )
    set: Line | None = Field(None, description="A walker set's name or id.")
    since: Day | None = Field(None, description="Sessions begun on this day (UTC) or later.")
    until: Day | None = Field(None, description="Sessions begun on this day (UTC) or earlier.")
    view: int | None = Field(None, ge=-360, le=360, description="Degrees from frontal.")
    min_age: int | None = Field(None, ge=0, le=200)
    max_age: int | None = Field(None, ge=0, le=200)
    sex: Sex | None = Field(None, description="The rater's.")
    country: Country | None = Field(None, description="A two-letter code or an English name.")
    language: LanguageCode | None = Field(None, description="In which the session began, such as `de`.")
    answer: tuple[Annotated[Prose, Field(max_length=300)], ...] = Field(
        (),
        max_length=MAX_ANSWERS,
        description="With `study`: such as `q_hand=left` or `q_sleep>=7`. Two `=` on a question mean or.",
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_is_off(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(given, Mapping):
            return given
        codes = given.get(key := cls.model_fields["study"].alias or "study") or ()
        codes = list(dict.fromkeys(filter(None, [codes] if isinstance(codes, str) else codes)))
        return {name: value for name, value in given.items() if value not in ("", None)} | {key: codes}

    @field_validator("study")
    @classmethod
    def _codes_or_public(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"[\w -]{1,64}", code) for code in codes):
            raise ValueError("must be a study's code")
        if PUBLIC_VISITS in codes and len(codes) > 1:
            raise ValueError("must be public visits or studies, not both; compare them as two groups")
        return codes

    @field_validator("answer")
    @classmethod
    def _without_blanks(cls, conditions: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(str.strip, conditions)))

    @field_validator("until", "max_age")
    @classmethod
    def _range_runs_forwards(cls, end: Any, info: ValidationInfo) -> Any:
        name, relation = ("since", "before") if info.field_name == "until" else ("min_age", "below")
        if None not in (end, start := info.data.get(name)) and end < start:
            raise ValueError(f"must not be {relation} {name}, which is {start}")
        return end

    def in_use(self) -> dict[str, Any]:
        """The filters that are on, as JSON values. One study is given as its code, and several as a list."""
        values = self.model_dump(mode="json", exclude_defaults=True)
        return values | {"study": self.study[0]} if len(self.study) == 1 else values

    def with_changes(self, **changes: Any) -> "Filters":
        with refusing_invalid():
            return Filters.model_validate(self.in_use() | changes)

    def narrowed(self, group: "Filters") -> "Filters":
        """A group's filters are added, and replace those of the same name or on the same question."""
        named = {parse_condition(each)[0] for each in group.answer}
        kept = [each for each in self.answer if parse_condition(each)[0] not in named]
        return self.with_changes(**group.in_use() | {"answer": [*kept, *group.answer]})

    @property
    def own_studies(self) -> tuple[str, ...]:
        """The codes of the studies that take the place of the common pool, if any do."""
        return () if PUBLIC_VISITS in self.study else self.study

    def describe(self) -> str:
        """Such as "min age 30, sex female"."""
        values = self.in_use()
        if self.study:
            values["study"] = " and ".join(self.study)
        if self.answer:
            values["answer"] = "; ".join(self.answer)
        if self.exclude:
            values["exclude"] = " and ".join(self.exclude).replace("_", " ")
        return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in values.items()) or "none"

    def pairs(self) -> list[tuple[str, Any]]:
        """A form's hidden fields that keep these filters."""
        listed = {
            name: value if isinstance(value, list) else [value] for name, value in self.in_use().items()
        }
        return [(name, each) for name, values in listed.items() for each in values]

    def query(self, **more: object) -> str:
        """`?name=value&...` for a link that keeps these filters, or nothing. None in `more` drops a name."""
        given = {name: value for name, value in (self.in_use() | more).items() if value is not None}
        return f"?{urlencode(given, doseq=True)}" if given else ""
