"""A scale: an attribute and its two ends."""

import hashlib
from collections.abc import Sequence
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.conditions import Condition
from eigenwalker.text import Label, fold

Rateable = TypeVar("Rateable", int, Ints, Floats)


class Scale(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    attribute: Label
    low_label: Label
    high_label: Label

    @model_validator(mode="after")
    def _ends_differ(self) -> Self:
        if fold(self.low_label) == fold(self.high_label):
            raise ValueError("low_label and high_label must differ")
        return self

    @property
    def flipped(self) -> bool:
        """Whether this scale runs against the folded labels' alphabetical order, which its trait key has."""
        return fold(self.low_label) > fold(self.high_label)

    def asks_the_same(self, other: "Scale") -> bool:
        """Whether the words and their order are the same, whatever their case and spacing."""
        return all(fold(getattr(self, name)) == fold(getattr(other, name)) for name in Scale.model_fields)

    def trait_key(self, set_id: str, condition: str, steps: int) -> str:
        """Equal for scales whose ratings pool, in whichever direction they run."""
        ends = sorted([fold(self.low_label), fold(self.high_label)])
        parts = [set_id, condition, str(steps), fold(self.attribute), *ends]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:20]


class SessionScale(Scale):
    """A scale as one session asks it. Only the wording is dumped."""

    steps: int = Field(exclude=True)
    condition: Condition = Field("full", exclude=True)
    # The key of its trait and whether it runs against that. Left out, both follow from the wording.
    pooled_as: tuple[str, bool] | None = Field(None, exclude=True)

    def pooling(self, set_id: str) -> tuple[str, bool]:
        return self.pooled_as or (self.trait_key(set_id, self.condition, self.steps), self.flipped)


def listed(scales: Sequence[SessionScale]) -> list[dict[str, Any]]:
    """A session's scales for its pages: the wording, and whichever of steps and condition vary among them."""
    varying = [name for name in ("steps", "condition") if len({getattr(each, name) for each in scales}) > 1]
    return [scale.model_dump() | {name: getattr(scale, name) for name in varying} for scale in scales]


def turned(values: Rateable, steps: int, reverse: bool = True) -> Rateable:
    """Ratings or their means, counted from the scale's other end if `reverse`."""
    return steps + 1 - values if reverse else values
