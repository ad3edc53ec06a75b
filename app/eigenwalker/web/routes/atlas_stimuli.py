"""A trait's stimuli: its axis with other things held constant, its harmonics, and both as files."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from eigenwalker.exports.harmonics import draw_harmonics, harmonics_table
from eigenwalker.gait.reach import ends
from eigenwalker.gait.walker import WalkPart
from eigenwalker.render.figures import render_figure
from eigenwalker.render.order import Order, plan
from eigenwalker.render.render import FilmFormat, has_mp4
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.traits.report import TraitReport
from eigenwalker.traits.stimuli import PREFIX, trait_slider
from eigenwalker.web.atlas_requests import AtlasDep, TraitId
from eigenwalker.web.context import SiteDep
from eigenwalker.web.downloads import figure_response, file_name, table_response
from eigenwalker.web.holding import HeldNames, Holding
from eigenwalker.web.pages import page
from eigenwalker.web.rendering import download, download_batch
from eigenwalker.web.replies import attachment, json_reply

router = APIRouter(prefix="/research/atlas/{trait}/stimuli", include_in_schema=False)

LISTED_HARMONICS = 8
MAX_LEVELS = 15


def _report(atlas: AtlasDep, trait: TraitId) -> TraitReport:
    return atlas.report(trait)


ReportDep = Annotated[TraitReport, Depends(_report)]


def _wanted(atlas: AtlasDep, report: ReportDep, hold: HeldNames) -> Holding:
    return Holding.of(atlas, report.trait.set_id, trait_slider(report), hold)


StimuliDep = Annotated[Holding, Depends(_wanted)]


def _granted(wanted: StimuliDep) -> Holding:
    if wanted.refusal:
        raise wanted.refusal
    return wanted


Granted = Annotated[Holding, Depends(_granted)]


@router.get("")
def stimuli_page(request: Request, report: ReportDep, wanted: StimuliDep) -> Response:
    trait, line = report.trait, wanted.line
    rows = sorted(harmonics_table(line.mean, line.step).rows(), key=lambda row: -abs(row[3]))
    axis = {"low_label": trait.low_label, "high_label": trait.high_label} | clips_json(line)
    return page(
        request, "atlas/stimuli.html", wanted=wanted, trait=trait, filters=report.filters, report=report,
        harmonics=rows[:LISTED_HARMONICS], axes={} if wanted.refusal else {"viewer": axis}, has_mp4=has_mp4(),
    )  # fmt: skip


@router.get("/render")
async def render_stimuli(
    request: Request,
    site: SiteDep,
    report: ReportDep,
    wanted: Granted,
    format: FilmFormat = "gif",
    part: WalkPart = "both",
    levels: Annotated[int, Query(ge=0, le=MAX_LEVELS)] = 0,
    shown_from: Annotated[int, Query(ge=-180, le=180)] = 30,
) -> Response:
    """A sweep, or so many walkers at even steps about the average."""
    trait, reach = report.trait, min(map(abs, ends(wanted.line.alpha_range)))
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
def axis_file(site: SiteDep, report: ReportDep, wanted: Granted) -> Response:
    """What `eigenwalker render --axis` reads."""
    line = wanted.line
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
    request: Request, site: SiteDep, report: ReportDep, wanted: Granted, format: Literal["svg", "png", "pdf"]
) -> Response:
    trait, line = report.trait, wanted.line
    draw = partial(draw_harmonics, line.mean, line.step, (trait.name, trait.low_label, trait.high_label))
    held = wanted.held_in_words
    caption = f"Method: {report.method}. Held: {held}. Filters: {report.filters.describe()}."
    render = partial(render_figure, draw, format, simulated=site.simulated, caption=caption)
    return await figure_response(request, render, f"harmonics-{trait.id}", format)
