"""Which ratings an analysis uses. One model serves query parameters, command options and Python."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Self
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from eigenwalker.sessions.rater import Country, Sex
from eigenwalker.text import Line
from eigenwalker.traits.quality import Flag
from eigenwalker.validation import refusing_invalid

PUBLIC_VISITS = "public"

Day = Annotated[date, Field(ge=date(1970, 1, 1), le=date(9998, 12, 31))]


class Filters(BaseModel):
    """None is on by default. A rater who gave no age, sex or country passes no filter on it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    exclude: tuple[Flag, ...] = Field((), description="Leave out sessions with any of these quality flags.")
    study: Annotated[str, StringConstraints(pattern=r"^[\w -]{1,64}$")] | None = Field(
        None, description="A study's code, in place of the common pool; `public` keeps public visits only."
    )
    set: Line | None = Field(None, description="A walker set's name or id.")
    since: Day | None = Field(None, description="Sessions begun on this day (UTC) or later.")
    until: Day | None = Field(None, description="Sessions begun on this day (UTC) or earlier.")
    view: int | None = Field(None, ge=-360, le=360, description="Degrees from frontal.")
    min_age: int | None = Field(None, ge=0, le=200)
    max_age: int | None = Field(None, ge=0, le=200)
    sex: Sex | None = Field(None, description="The rater's.")
    country: Country | None = Field(None, description="A two-letter code or an English name.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_off(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(given, Mapping):
            return given
        return {name: value for name, value in given.items() if value not in ("", None)}

    @model_validator(mode="after")
    def _ranges_run_forwards(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"since is {self.since}, which is after until, {self.until}")
        if self.min_age is not None and self.max_age is not None and self.min_age > self.max_age:
            raise ValueError(f"min_age is {self.min_age}, which is above max_age, {self.max_age}")
        return self

    def in_use(self) -> dict[str, Any]:
        """The filters that are on, as JSON values."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def with_changes(self, **changes: Any) -> "Filters":
        with refusing_invalid():
            return Filters.model_validate(self.in_use() | changes)

    @property
    def own_study(self) -> str | None:
        """The code of the study that takes the place of the common pool, if one does."""
        return None if self.study == PUBLIC_VISITS else self.study

    def describe(self) -> str:
        """Such as "min age 30, sex female"."""
        values = self.in_use()
        if self.exclude:
            values["exclude"] = " and ".join(self.exclude).replace("_", " ")
        return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in values.items()) or "none"

    def query(self, **more: object) -> str:
        """`?name=value&...` for a link that keeps these filters, or nothing. None in `more` drops a name."""
        given = {name: value for name, value in (self.in_use() | more).items() if value is not None}
        return f"?{urlencode(given, doseq=True)}" if given else ""
