"""Validate this axis: from a trait, a factor or an attribute to the form for a study of its morphs."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import PAPER_COMPONENTS
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.sliders import Slider, named_axis
from eigenwalker.gait.walker import N_COEFFICIENTS
from eigenwalker.sets.catalogue import usable_set
from eigenwalker.studies.validation import validation_study
from eigenwalker.tasks.morph.morphs import FrozenAxis
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.stimuli import trait_slider
from eigenwalker.web.atlas_requests import AtlasDep, TraitId
from eigenwalker.web.holding import HeldNames, Holding
from eigenwalker.web.routes.factors import FactorsDep
from eigenwalker.web.routes.study_authoring import form_page
from eigenwalker.web.work import compute

router = APIRouter(prefix="/research/validate", include_in_schema=False)

TaskName = Literal["morph", "choice"]


def _offer(
    request: Request, holding: Holding, task: TaskName, attribute: str, condition: Condition, origin: str
) -> Response:
    atlas, own, walker_set = holding.atlas, holding.own, holding.sources.walker_set
    origin = f"{origin} Method: {atlas.method}. Held: {holding.held_in_words}."
    step = tuple(holding.line.step.tolist())
    axis = FrozenAxis(origin=origin, set=walker_set.digest, condition=condition, step=step)
    definition = validation_study(task, walker_set, axis, (attribute, own.low, own.high))
    return form_page(request, atlas.database, atlas.researcher_id or 0, definition, None, holding=holding)


@router.get("/trait/{trait}")
def validate_trait(
    request: Request, atlas: AtlasDep, trait: TraitId, hold: HeldNames, task: TaskName = "morph"
) -> Response:
    report = atlas.report(trait)
    found = report.trait
    origin = f"The trait {found.title}, from {found.n_raters} raters. Filters: {atlas.filters.describe()}."
    holding = Holding.of(atlas, found.set_id, trait_slider(report), hold)
    return _offer(request, holding, task, found.name, found.condition, origin)


@router.get("/attribute/{set_id}")
def validate_attribute(
    request: Request,
    atlas: AtlasDep,
    set_id: str,
    attribute: str,
    hold: HeldNames,
    task: TaskName = "morph",
    condition: Condition = "full",
    components: Annotated[int, Query(ge=1, le=N_COEFFICIENTS)] = PAPER_COMPONENTS,
) -> Response:
    with atlas.database.read() as connection:
        walker_set = usable_set(connection, atlas.researcher_id or 0, set_id)
    own = named_axis(walker_set, attribute, condition, atlas.method, components)
    holding = Holding.of(atlas, walker_set.digest, own, hold)
    return _offer(request, holding, task, own.label, condition, f"The attribute {own.name}.")


@router.get("/factor/{number}")
async def validate_factor(
    request: Request, asked: FactorsDep, number: int, hold: HeldNames, task: TaskName = "morph"
) -> Response:
    found = await compute(request, asked.analyse)
    factor = dict(enumerate(found.factors, 1)).get(number)
    if factor is None or factor.axis is None:
        raise ConflictError(f"This analysis has no axis for factor {number}.")
    ends = {"low": factor.low_label, "high": factor.high_label, "has_evidence": factor.has_evidence}
    own = Slider.of(factor.axis, name="factor", kind="trait", label=factor.name, **ends)
    atlas = Atlas(asked.database, asked.researcher_id, asked.filters, asked.options.axis_method)
    holding = await run_in_threadpool(Holding.of, atlas, found.walker_set.digest, own, hold)
    origin = f"{factor.name} of {len(found.factors)}, from {', '.join(found.traits)[:5000]}. {found.caption}"
    # A factor's own name would mean nothing to a participant.
    return await run_in_threadpool(_offer, request, holding, task, "Impression", found.condition, origin)
