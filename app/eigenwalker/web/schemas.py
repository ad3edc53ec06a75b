"""Shapes of the replies that outside programs rely on, for the OpenAPI description."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from eigenwalker.gait.conditions import Condition
from eigenwalker.i18n.codes import Direction
from eigenwalker.sessions.scale import Scale
from eigenwalker.tasks.check.standing import Standing

# For the site's own pages, which read it with `static/js/lib/packed.js`.
IsPacked = Annotated[bool, Query(include_in_schema=False)]


class ClipReply(BaseModel):
    frequency_hz: float
    frames: list[list[Annotated[list[float], Field(min_length=3, max_length=3)]]] = Field(
        description="One gait cycle at evenly spaced phases from 0: 15 joints a frame, in millimetres."
    )


class AxisClips(BaseModel):
    mean: ClipReply
    step: ClipReply = Field(
        description="One standard deviation of the set towards the high label. "
        "The walker at alpha is `mean + alpha × step`, frequency included."
    )
    alpha_range: tuple[float, float] = Field(
        description="What a slider shows, within ±6 and at least ±2. Beyond it, a swing would reverse."
    )


class WalkerReply(BaseModel):
    id: str
    source: str
    speed_m_s: float | None
    coefficients: list[float] = Field(min_length=226, max_length=226)


class WalkersReply(BaseModel):
    set: str
    walkers: list[WalkerReply]


class TrialReply(BaseModel):
    walker: str
    view: int = Field(description="Degrees; 0 is frontal and 90 is profile.")
    scale: int = Field(description="The position in `scales`.")
    practice: bool


class RatingReply(BaseModel):
    trial: int
    value: int
    response_ms: int | None


class EnrolmentReply(BaseModel):
    code: str
    title: str
    participant: str | None
    keeps_identifier: bool = Field(description="Once finished, deleting leaves it on the payment list.")


class AnswerReply(BaseModel):
    trial: int
    value: Any


class PartReply(BaseModel, extra="allow"):
    """Any further fields are its task's. Those of part 0, the main one, are the session's own."""

    part: int
    task: str
    n_trials: int | None = Field(description="None if the part is open-ended.")
    final: bool = Field(description="Whether an answer can never be changed.")
    answers: list[AnswerReply]


class ScaleReply(Scale):
    steps: int | None = Field(None, description="Given only where the session's scales differ in it.")
    condition: Condition | None = Field(None, description="Likewise.")


class SessionReply(BaseModel, extra="allow"):
    """Any further fields are the study's settings for the display."""

    id: str
    study: EnrolmentReply | None
    task: str
    instructions: str
    instructions_html: str = Field(description="The same, read as Markdown.")
    condition: Condition
    attribute: str | None = Field(description="With the two labels, the first of `scales`.")
    low_label: str | None
    high_label: str | None
    scales: list[ScaleReply]
    steps: int | None
    display_s: float | None
    answers_after_display: bool
    min_walkers: int = Field(description="How many rated walkers an axis needs.")
    consent: bool
    language: str | None
    direction: Direction | None = Field(description="In which the scale runs from its low end.")
    expires_at: datetime | None
    clips: str = Field(
        description="The path of a trial's clip, once `{walker}` and any `{condition}` are filled in."
    )
    trials: list[TrialReply]
    ratings: list[RatingReply]
    revision: int = Field(description="Grows with every change to the session's answers.")
    n_trials: int = Field(description="Of all parts but open-ended ones.")
    parts: list[PartReply]
    check: Standing | None = Field(description="The blind check; None in a study without one.")


class NewSessionReply(SessionReply):
    token: str = Field(description="Given only once. It alone writes, resumes or deletes the session.")
