"""The shape of an axis reply, for the OpenAPI description."""

from typing import Literal

from pydantic import BaseModel, Field

from eigenwalker.gait.attribution import Cue
from eigenwalker.gait.axis import Method
from eigenwalker.gait.blind_check import State
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.explanation import Difference
from eigenwalker.gait.verdict import VerdictKind
from eigenwalker.sessions.scale import Scale
from eigenwalker.traits.comparison import Others
from eigenwalker.web.schemas import AxisClips, ClipReply


class VerdictReply(BaseModel):
    kind: VerdictKind
    consistent: bool = Field(description="True for at most 5% of random clickers, over all of their looks.")
    headline: str
    detail: str


class WentByReply(BaseModel):
    followed: list[Cue] = Field(description="The one or two measures that explain the ratings, if any does.")
    rivals: list[Cue] = Field(description="Those that the ratings cannot tell from the first followed.")
    along: list[Cue] = Field(description="Those that only go along with what is followed.")
    sentence: str
    notes: list[str]


class PredictionReply(BaseModel):
    walker: str
    rating: float = Field(description="The mean of the walker's ratings.")
    predicted: float = Field(description="From an axis fitted without this walker.")


class JointReply(BaseModel):
    joint: str
    build_mm: float
    movement_mm: float


class ExampleReply(BaseModel):
    walker: str
    clip: ClipReply


class SexScoreReply(BaseModel):
    correct: int
    of: int = Field(
        description="Ratings of walkers whose sex is public, without those at the scale's middle."
    )


class AxisCheckReply(BaseModel):
    state: State | Literal["unstarted"]
    answered: int
    hits: int
    blind: bool
    n_ratings: int | None = Field(description="Behind the axis that was tested.")
    is_this_axis: bool = Field(description="The tested axis and this one correlate at 0.7 or more.")
    confirms: bool = Field(description="A blind check of this axis was passed.")


class AxisReply(Scale, AxisClips):
    method: Method
    steps: int
    condition: Condition
    n_ratings: int
    n_walkers: int
    n_unrated: int = Field(description="Trials of this scale that are still open.")
    scores: dict[str, float] = Field(description="Each walker's place on the axis, in standard deviations.")
    loo_r: float = Field(description="The correlation of `rating` and `predicted` in `predictions`.")
    p_value: float = Field(description="From 1,999 shuffles. It holds for one look at the linear axis.")
    verdict: VerdictReply
    went_by: WentByReply
    check: AxisCheckReply | None = Field(description="None where this scale can have no blind check.")
    sex_score: SexScoreReply | None = Field(
        description="Where the labels are female and male, either way round."
    )
    predictions: list[PredictionReply]
    build_share: float
    joints: list[JointReply]
    differences: list[Difference]
    examples: dict[Literal["low", "high"], list[ExampleReply]] = Field(
        description="Recorded walkers at the two ends of what the verdict names, the most extreme first."
    )
    step_length: float = Field(
        description="1, unless a full step would leave no walker at ±6, or reverse a swing by ±2."
    )
    mean_coefficients: list[float]
    step_coefficients: list[float]
    simulated: bool = Field(description="Whether this is a demonstration site.")


class CrowdReply(Scale, AxisClips):
    trait: str
    group: Others
    n_others: int
    has_evidence: bool = Field(description="False while chance could have given the others' axis.")
    agreement: float | None = Field(description="The correlation of these ratings with the others' means.")


class ComparisonReply(AxisClips):
    agreement: float = Field(description="The correlation of each axis with the other's ratings, averaged.")
    same_order: float = Field(description="The share of pairs of walkers that both axes order alike.")
    sentence: str
    has_evidence: bool = Field(description="False while chance could have given the other's axis.")
