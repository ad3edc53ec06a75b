"""What a session shows and asks. A public visit is a study with the default design."""

from typing import Annotated, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from eigenwalker.form.plan import Plan
from eigenwalker.gait.conditions import Condition
from eigenwalker.sessions.scale import Scale
from eigenwalker.text import Line, Prose

MIN_WALKERS = 20

Item = TypeVar("Item")
Demographic = Literal["age", "sex", "country"]


def _distinct(items: tuple[Item, ...]) -> tuple[Item, ...]:
    if len(set(items)) < len(items):
        raise ValueError("must not name anything twice")
    return items


def _web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or not address.isprintable():
        raise ValueError("must be an address that starts with https:// or http://")
    # A participant's identifier must not decide where they are sent.
    if set(parts.netloc) & set("{%\\ "):
        raise ValueError("must not have a placeholder or a space in its host")
    return address


Distinct = Annotated[tuple[Item, ...], AfterValidator(_distinct)]
View = Annotated[int, Field(ge=-180, le=359)]
WebAddress = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_web_address)
]


class Design(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Literal["rating", "sex", "form"] = "rating"
    instructions: Prose = ""
    consent_text: Prose = ""
    scales: tuple[Scale, ...] = Field((), max_length=20, description="With none, each participant chooses.")
    steps: int = Field(6, ge=2, le=9)
    views: Distinct[View] = Field((30, 0, 90), min_length=1, max_length=8, description="One block each.")
    counterbalanced: bool = Field(True, description="Whether participants get the views in different orders.")
    conditions: Distinct[Condition] = Field(("full",), min_length=1, description="One group of people each.")
    display_s: float | None = Field(None, gt=0, le=120, description="None shows a walker until it is rated.")
    answers_after_display: bool = Field(False, description="Whether the buttons wait for the display to end.")
    repeats: int = Field(1, ge=1, le=20, description="How often each walker appears in a block.")
    practice_trials: int = Field(0, ge=0, le=50)
    walkers_each: int | None = Field(
        None, ge=3, le=100_000, description="None shows each participant all walkers."
    )
    demographics: Distinct[Demographic] = ()
    shows_result: bool = True
    completion_code: Line | None = None
    redirect_url: WebAddress | None = None
    form: Plan | None = None

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if (self.task == "form") != (self.form is not None):
            raise ValueError("form must be given if the task is 'form', and only then")
        if self.task == "form" and (self.scales or self.steps != 2 or self.shows_result):
            raise ValueError("the task 'form' needs steps 2, no scales and shows_result false")
        if self.task == "sex" and (len(self.scales) != 1 or self.steps != 2):
            raise ValueError("the task 'sex' needs steps 2 and one scale")
        if len({scale.trait_key("", "", self.steps) for scale in self.scales}) < len(self.scales):
            raise ValueError("scales must not hold the same scale twice")
        if self.answers_after_display and self.display_s is None:
            raise ValueError("answers_after_display needs a display time in display_s")
        return self

    @property
    def is_free_choice(self) -> bool:
        return self.task == "rating" and not self.scales


PUBLIC_VISIT = Design()
