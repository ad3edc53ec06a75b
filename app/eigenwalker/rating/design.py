"""What a session shows and asks. A public visit is a study with the default design."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from eigenwalker.rating.scale import Scale
from eigenwalker.text import Prose

MIN_WALKERS = 20


class Design(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Literal["rating"] = "rating"
    instructions: Prose = ""
    scales: tuple[Scale, ...] = Field((), max_length=20, description="None lets participants choose.")
    steps: int = Field(6, ge=2, le=9)
    views: tuple[int, ...] = (30, 0, 90)
    display_s: float | None = Field(None, gt=0, le=120, description="None shows a walker until it is rated.")
    shows_result: bool = True


PUBLIC_VISIT = Design()
