"""How a task shows its walkers: for how long, how large, and in what mask."""

from functools import lru_cache
from typing import Any, Self

from pydantic import Field, model_validator

from eigenwalker.gait.mask import MAX_DOTS, Mask
from eigenwalker.gait.walker import JOINTS, terms
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.tasks.task import Task
from eigenwalker.validation import field_error

MASK_SEED = 0


@lru_cache(maxsize=8)
def _head_height_mm(walker_set: WalkerSet) -> int:
    return round(float(terms(walker_set.coefficients)[:, 0, JOINTS.index("head"), 2].mean()))


class Viewing(Task):
    """`static/js/runner/viewing.js` applies these settings."""

    display_s: float | None = Field(None, gt=0, le=120, description="None shows a walker until it is rated.")
    answers_after_display: bool = Field(False, description="Whether the buttons wait for the display to end.")
    min_display_s: float | None = Field(
        None, gt=0, le=120, description="The buttons wait this long, and the walker stays."
    )
    dot_mm: float = Field(40, ge=5, le=200, description="A dot's diameter, on the walker's own scale.")
    mask_dots: int = Field(0, ge=0, le=MAX_DOTS, description="Scrambled dots around the walker.")
    walker_deg: float | None = Field(
        None, ge=1, le=30, description="The average walker's visual angle. Participants calibrate for it."
    )

    @model_validator(mode="after")
    def _times_agree(self) -> Self:
        if self.answers_after_display and self.display_s is None:
            raise field_error("display_s", "must be given if answers wait for the display time")
        if self.min_display_s and self.answers_after_display:
            raise field_error("min_display_s", "must be left out if answers wait for the display to end")
        if self.min_display_s and self.display_s and self.min_display_s > self.display_s:
            raise field_error("min_display_s", "must not be longer than the display time")
        return self

    def viewing(self, walker_set: WalkerSet) -> dict[str, Any]:
        """For `present`. Each trial takes its mask's dots from the largest one."""
        shown = {name: getattr(self, name) for name in Viewing.model_fields}
        if self.mask_dots:
            plan = vars(Mask.random(MAX_DOTS, MASK_SEED))
            shown["mask"] = {name: values.round(4).tolist() for name, values in plan.items()}
        return shown | {"walker_mm": _head_height_mm(walker_set)}
