"""The shapes of requests and replies about traits."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from eigenwalker.gait.axis import Axis, Method
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.explanation import Explanation, explain
from eigenwalker.stats.reliability import Reliability
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.text import Label
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.curation import PastEdit
from eigenwalker.traits.edits import EditAction
from eigenwalker.traits.report import TraitReport
from eigenwalker.web.schemas import AxisClips


class TraitReply(BaseModel):
    id: str
    name: str
    low_label: str
    high_label: str
    set: str
    condition: Condition
    steps: int
    n_raters: int
    n_ratings: int
    hidden: bool
    published: bool


class Labelled(BaseModel):
    simulated: bool


class TraitsReply(Labelled):
    traits: list[TraitReply]


class AnimatedAxis(AxisClips):
    low_label: str
    high_label: str


def animated(axis: Axis | None, trait: Trait) -> dict[str, Any] | None:
    if axis is None:
        return None
    return {"low_label": trait.low_label, "high_label": trait.high_label} | clips_json(axis)


def explanation(report: TraitReport) -> Explanation | None:
    """None for an axis that chance could have given: its cues would read as a finding."""
    return explain(report.axis.space, report.axis.step) if report.axis and report.has_evidence else None


class PublicTraitReply(TraitReply, Labelled):
    has_evidence: bool = Field(description="False while chance could have given this axis.")
    axis: AnimatedAxis | None


class WalkerMean(BaseModel):
    walker: str
    n_raters: int
    mean: float
    sd: float | None
    low: float | None = Field(description="With `high`, the 95% interval of `mean`.")
    high: float | None
    adjusted: float = Field(description="The mean less its raters' leniency.")
    axis_score: float | None


class TraitFigures(TraitReply):
    filters: dict[str, Any]
    reliability: Reliability | None
    no_reliability: str | None
    method: Method
    loo_r: float | None
    p_value: float | None
    has_evidence: bool
    no_axis: str | None
    walkers: list[WalkerMean]


class ReportReply(TraitFigures, PublicTraitReply):
    pass


class WalkerDifference(BaseModel):
    walker: str
    mean_a: float
    n_raters_a: int
    mean_b: float
    n_raters_b: int
    difference: float
    low: float | None = Field(description="With `high`, Welch's 95% interval; null if the groups overlap.")
    high: float | None


class GroupComparisonReply(Labelled):
    a: TraitFigures
    b: TraitFigures
    n_in_both: int
    means_r: float | None
    random_halves_r: float | None = Field(description="The mean `means_r` of raters dealt at random.")
    axes_r: float | None
    p_value: float | None = Field(description="For “the two groups judge these walkers alike”.")
    walkers: list[WalkerDifference]


class EditRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action: EditAction
    into: Label | None = Field(None, description="For merge: the trait that this one joins.")
    reverse: bool | None = Field(
        None, description="This low end means the other trait's high end, or the new low label the old high."
    )
    unpublish: bool = Field(False, description="For merge: a published trait may leave the gallery by it.")
    seen: int | None = Field(None, description="Refuse if the trait has an edit with a higher id than this.")
    name: Label | None = Field(None, description="For rename, as are the labels. What is not given stays.")
    low_label: Label | None = None
    high_label: Label | None = None


class EditReply(BaseModel):
    id: int


class HistoryReply(BaseModel):
    edits: list[PastEdit]
