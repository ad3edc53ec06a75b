"""A trait's stimuli: its axis with other things held constant, its harmonics, and both as files."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from eigenwalker.errors import ConflictError
from eigenwalker.exports.harmonics import draw_harmonics, harmonics_table
from eigenwalker.gait.hold import Held, check_count
from eigenwalker.gait.reach import ends
from eigenwalker.gait.sliders import Slider, measured
from eigenwalker.gait.walker import Part
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.render.figures import render_figure
from eigenwalker.render.order import Order, Sources, plan
from eigenwalker.render.render import Format, has_mp4
from eigenwalker.sets.catalogue import set_as_seen
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.traits.catalogue import distinct_names
from eigenwalker.traits.report import TraitReport
from eigenwalker.traits.stimuli import PREFIX, named_traits, trait_slider
from eigenwalker.web.atlas_requests import AtlasDep, TraitId
from eigenwalker.web.context import SiteDep
from eigenwalker.web.downloads import figure_response, file_name, table_response
from eigenwalker.web.pages import page
from eigenwalker.web.rendering import download, download_batch
from eigenwalker.web.replies import attachment, json_reply

router = APIRouter(prefix="/research/atlas/{trait}/stimuli", include_in_schema=False)

LISTED_TRAITS = 200
LISTED_HARMONICS = 8
MAX_LEVELS = 15


@dataclass(frozen=True)
class Wanted:
    report: TraitReport
    sources: Sources
    hold: list[str]
    line: Slider | Held
    refusal: ConflictError | None
    """Why `line` is not held as asked."""


def _wanted(atlas: AtlasDep, trait: TraitId, hold: Annotated[list[str] | None, Query()] = None) -> Wanted:
    report, held = atlas.report(trait), list(dict.fromkeys(filter(None, hold or ())))
    own = trait_slider(report)
    with atlas.database.read() as connection:
        walker_set = set_as_seen(connection, atlas.researcher_id, report.trait.set_id)
    check_count(len(held))
    of_the_set = replace(atlas, filters=atlas.filters.with_changes(set=report.trait.set_id))
    axes = named_traits(walker_set, held, of_the_set.report) | {own.name: own}
    sources = Sources(walker_set, axes=axes, method=atlas.method)
    try:
        return Wanted(report, sources, held, sources.axis(own.name, held), None)
    except ConflictError as refusal:
        return Wanted(report, sources, held, own, refusal)


Asked = Annotated[Wanted, Depends(_wanted)]


def _granted(wanted: Asked) -> Wanted:
    if wanted.refusal:
        raise wanted.refusal
    return wanted


Granted = Annotated[Wanted, Depends(_granted)]


@router.get("")
def stimuli_page(request: Request, atlas: AtlasDep, wanted: Asked) -> Response:
    trait, line = wanted.report.trait, wanted.line
    others = [each for each in atlas.traits() if each.set_id == trait.set_id and each.id != trait.id]
    others = others[:LISTED_TRAITS]
    holdable = {
        "Known of the walkers": {each.name: each.label for each in measured(wanted.sources.walker_set)},
        "Measures": {name: wording.title for name, wording in WORDINGS.items()},
        "Other traits": {
            PREFIX + each.id: name for each, name in zip(others, distinct_names(others), strict=True)
        },
    }
    listed = {name for group in holdable.values() for name in group}
    holdable["Named in the address"] = {name: name for name in wanted.hold if name not in listed}
    rows = sorted(harmonics_table(line.mean, line.step).rows(), key=lambda row: -abs(row[3]))
    axis = {"low_label": trait.low_label, "high_label": trait.high_label} | clips_json(line)
    return page(
        request, "atlas/stimuli.html", wanted=wanted, trait=trait, filters=atlas.filters, holdable=holdable,
        harmonics=rows[:LISTED_HARMONICS], axes={} if wanted.refusal else {"viewer": axis}, has_mp4=has_mp4(),
    )  # fmt: skip


@router.get("/render")
async def render_stimuli(
    request: Request,
    site: SiteDep,
    wanted: Granted,
    format: Format = "gif",
    part: Part = "both",
    levels: Annotated[int, Query(ge=0, le=MAX_LEVELS)] = 0,
    shown_from: Annotated[int, Query(ge=-180, le=180)] = 30,
) -> Response:
    """A sweep, or so many walkers at even steps about the average."""
    trait, reach = wanted.report.trait, min(map(abs, ends(wanted.line.alpha_range)))
    alphas = np.linspace(-reach, reach, levels).round(2).tolist()
    order = Order(
        format=format, axis=PREFIX + trait.id, hold=wanted.hold, part=part, alpha=alphas, view=[shown_from]
    )
    items = await run_in_threadpool(plan, order, wanted.sources)
    name = f"{trait.name} (simulated)" if site.simulated else trait.name
    if levels:
        return await download_batch(request, order, items, name)
    return await download(request, items[0].film, name)


@router.get("/axis.json")
def axis_file(site: SiteDep, wanted: Granted) -> Response:
    """What `eigenwalker render --axis` reads."""
    report, line = wanted.report, wanted.line
    content: dict[str, object] = {"trait": report.trait.title, "method": report.method, "held": wanted.hold}
    content |= {
        "alpha_range": line.alpha_range,
        "mean_coefficients": line.mean,
        "step_coefficients": line.step,
    }
    name = file_name(f"axis-{report.trait.id}", "json", site.simulated)
    return json_reply(content | {"simulated": site.simulated}, headers=attachment(name))


@router.get("/harmonics")
def harmonics_file(request: Request, site: SiteDep, wanted: Granted, format: str = "csv") -> Response:
    table = harmonics_table(wanted.line.mean, wanted.line.step, simulated=site.simulated)
    return table_response(request, table, format)


@router.get("/harmonics.{format}")
async def harmonics_figure(
    request: Request, site: SiteDep, wanted: Granted, format: Literal["svg", "png", "pdf"]
) -> Response:
    trait, line = wanted.report.trait, wanted.line
    draw = partial(draw_harmonics, line.mean, line.step, (trait.name, trait.low_label, trait.high_label))
    held = ", ".join(each.label for each in line.held) if isinstance(line, Held) else "nothing"
    caption = f"Method: {wanted.report.method}. Held: {held}. Filters: {wanted.report.filters.describe()}."
    render = partial(render_figure, draw, format, simulated=site.simulated, caption=caption)
    return await figure_response(request, render, f"harmonics-{trait.id}", format)
