"""What a study shows and asks, whatever its task. A public visit is a study with a design of its own."""

from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from eigenwalker.sessions.rater import Device, LanguageCode
from eigenwalker.sessions.scale import Scale
from eigenwalker.text import Line, Prose, Sentences

MIN_WALKERS = 20
# Nobody rates more than three passes over this many, and a longer list would delay the first walker.
MAX_WALKERS_A_VISIT = 200

Item = TypeVar("Item")
# They belong to one posting on a recruitment platform.
PLATFORM_FIELDS = ("completion_code", "redirect_url", "decline_code", "decline_url")
PROSE_FIELDS = ("instructions", "consent_text", "debriefing")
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
WindowSide = Annotated[int | None, Field(ge=1, le=10_000, description="Of the window, in CSS pixels.")]
WebAddress = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_web_address)
]


class QuestionVariant(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Sentences
    options: Distinct[Line] = ()
    rows: Distinct[Line] = ()


class Variant(BaseModel):
    """A study's texts in another language. Its lists follow the order of the study's own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Line | None = None
    instructions: Prose = ""
    consent_text: Prose = ""
    debriefing: Prose = ""
    scales: tuple[Scale, ...] = ()
    questions: tuple[QuestionVariant, ...] = ()


class Design(BaseModel):
    """Any further fields are the settings of tasks, which `tasks.registry` reads."""

    model_config = ConfigDict(frozen=True, extra="allow")

    task: str = Field("rating", description="The name of the main task.")
    language: LanguageCode | None = Field(None, description="Of its texts. None: pages follow the browser.")
    variants: dict[LanguageCode, Variant] = Field({}, max_length=20, description="By language.")
    instructions: Prose = ""
    consent_text: Prose = ""
    debriefing: Prose = Field("", description="Shown once every answer is saved.")
    demographics: Distinct[Demographic] = ()
    min_screen_width: WindowSide = None
    min_screen_height: WindowSide = None
    max_participants: int | None = Field(
        None, ge=1, le=1_000_000, description="The cap on those who finished and count, or are still active."
    )
    abandoned_after_min: float = Field(
        30, gt=0, le=525_600, description="Silence after which a place is free."
    )
    shows_result: bool = True
    completion_code: Line | None = None
    redirect_url: WebAddress | None = None
    decline_code: Line | None = Field(None, description="For those who do not agree to the consent text.")
    decline_url: WebAddress | None = None

    @property
    def least_window(self) -> dict[str, int | None]:
        return {"min_screen_width": self.min_screen_width, "min_screen_height": self.min_screen_height}

    def runs_on(self, device: Device | None) -> bool:
        """A program that says nothing of its display passes."""
        sides = (device.viewport_width, device.viewport_height) if device else ()
        pairs = zip(sides, self.least_window.values(), strict=False)
        return all(own is None or own >= (least or 0) for own, least in pairs)

    @property
    def languages(self) -> list[str]:
        return [self.language, *self.variants] if self.language else []

    def listed(self, name: str) -> list[dict[str, Any]]:
        """A task's list of `scales` or `questions`, as it is stored."""
        return list(getattr(self, name, None) or ())

    @property
    def gives_credit(self) -> bool:
        return bool(self.completion_code or self.redirect_url)


PUBLIC_VISIT = Design.model_validate(
    {
        "demographics": ("age", "sex", "country"),
        "counterbalanced": False,
        "walkers_each": MAX_WALKERS_A_VISIT,
        "informative_first": True,
    }
)
