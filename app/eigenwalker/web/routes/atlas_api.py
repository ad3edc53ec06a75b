"""The atlas for programs."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.errors import ConflictError
from eigenwalker.exports.analysis_figures import draw_means
from eigenwalker.render.figures import MEDIA_TYPES, render_figure
from eigenwalker.traits.erasure import erase_session
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.atlas_requests import AtlasDep, GroupA, GroupB, Search, TraitId, make_edit
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.downloads import figure_response
from eigenwalker.web.replies import json_reply, sends
from eigenwalker.web.trait_schemas import (
    EditReply,
    EditRequest,
    GroupComparisonReply,
    HistoryReply,
    ReportReply,
    TraitsReply,
    animated,
)

router = APIRouter(prefix="/api/v1/research", tags=["atlas"])


@router.get("/traits", response_model=TraitsReply)
def list_traits(atlas: AtlasDep, site: SiteDep, search: Search = "", hidden: bool = False) -> Response:
    """The traits with ratings under the filters, most rated first. `hidden` includes hidden ones."""
    traits = [trait.to_json() for trait in atlas.traits(search, hidden=hidden)]
    return json_reply({"simulated": site.simulated, "traits": traits})


@router.get("/traits/{trait}", response_model=ReportReply)
def trait_report(atlas: AtlasDep, site: SiteDep, trait: TraitId) -> Response:
    """Each walker's mean, the raters' reliability and the crowd's axis."""
    report = atlas.report(trait)
    return json_reply(
        report.to_json() | {"simulated": site.simulated, "axis": animated(report.axis, report.trait)}
    )


@router.get("/traits/{trait}/comparison", response_model=GroupComparisonReply)
def compare_groups(atlas: AtlasDep, site: SiteDep, trait: TraitId, a: GroupA, b: GroupB) -> Response:
    """Two groups of raters. Each filter applies to both, or with `a_` or `b_` before its name to one."""
    return json_reply(atlas.compare(trait, a, b).to_json() | {"simulated": site.simulated})


@router.get("/traits/{trait}/means.{format}", **sends(MEDIA_TYPES.values()))
async def means_figure(
    request: Request, atlas: AtlasDep, site: SiteDep, trait: TraitId, format: Literal["svg", "png", "pdf"]
) -> Response:
    """The walkers' means with their intervals."""
    report = await run_in_threadpool(atlas.report, trait)
    if not report.trait.n_raters:
        raise ConflictError("No rating of this trait passes the filters, so there is nothing to draw.")
    draw = partial(
        draw_means, report.walker_set.ids, report.means, (1, report.trait.steps), title=report.trait.title
    )
    caption = f"Raters: {report.trait.n_raters}. Filters: {atlas.filters.describe()}."
    render = partial(render_figure, draw, format, simulated=site.simulated, caption=caption)
    return await figure_response(request, render, f"means-{report.trait.id}", format)


@router.get("/traits/{trait}/edits", response_model=HistoryReply)
def list_edits(atlas: AtlasDep, trait: TraitId) -> Response:
    """The edits that stand, oldest first."""
    return json_reply({"edits": atlas.history(trait)})


@router.post("/traits/{trait}/edits", status_code=201)
def edit_trait(atlas: AtlasDep, trait: TraitId, edit: EditRequest) -> EditReply:
    """Merges, renames, flips, hides or publishes. With `study`, the edit holds for that study alone."""
    return EditReply(id=make_edit(atlas.edit, trait, edit))


@router.delete("/traits/{trait}/edits/{edit_id}", status_code=204)
def undo_edit(atlas: AtlasDep, trait: TraitId, edit_id: int) -> None:
    atlas.edit.undo(trait, edit_id)


@router.delete("/sessions/{session_id}", status_code=204)
def erase_on_request(researcher: ResearcherDep, database: Db, session_id: str) -> None:
    """Erases a session and its ratings for good. The id is the last part of its share link."""
    erase_session(database, researcher.id, session_id)
