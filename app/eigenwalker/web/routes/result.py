"""The result page, whose address is the share link, and what is passed on with it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from pydantic import Base64Bytes, BaseModel, Field

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, InvalidInputError, NotFoundError, UnauthorizedError
from eigenwalker.gait.reach import ends
from eigenwalker.gait.walker import WalkPart, part_of
from eigenwalker.jobs import write_bytes
from eigenwalker.render.render import has_mp4
from eigenwalker.sessions.scale import listed
from eigenwalker.sessions.store import Session, session_for_result
from eigenwalker.sets.store import visitor_set
from eigenwalker.tasks.rating.result import scale_of
from eigenwalker.tasks.rating.result_comparison import comparison_report
from eigenwalker.tasks.rating.result_report import STEP_DECIMALS, axis_report
from eigenwalker.tasks.rating.task import Rating
from eigenwalker.traits.public import public_crowd
from eigenwalker.web.axis_schemas import ComparisonReply
from eigenwalker.web.downloads import file_response
from eigenwalker.web.pages import absolute_url, page, redirect
from eigenwalker.web.rendering import RENDER_LIMIT
from eigenwalker.web.replies import json_reply, sends
from eigenwalker.web.routes.axis import AXIS_LIMIT, AxisDep, ScaleNumber
from eigenwalker.web.routes.visit import IN_STUDY_LANGUAGE
from eigenwalker.web.work import AXES, QUICK_RENDERS, in_thread, run_job

router = APIRouter(tags=["axes"])

RESOURCE = "/api/v1/sessions/{session_id}"
# The page shows none of these, and they would be a third of its bytes.
NOT_INLINED = {"scores", "mean_coefficients", "step_coefficients"}


class Captioned(BaseModel):
    caption: Base64Bytes = Field(
        description="A PNG, 480 wide: 84 rows for the title, then 64 for the labels."
    )
    view: float = Field(30, ge=-180, le=180)
    lines: bool = False
    part: WalkPart = "both"


def _same_scale(database: Database, session: Session, position: int) -> dict[str, Any]:
    """The front page's parameters for rating the same, and for comparing if the walkers will be the same."""
    scale, set_id = scale_of(session, position), session.walker_set.digest
    wording, sharer = scale.model_dump(), {"with": session.public_id, "with_scale": position}
    with database.read() as connection:
        visitors = visitor_set(connection).digest
    if (set_id, scale.steps, scale.condition) != (visitors, Rating.model_fields["steps"].default, "full"):
        with suppress(NotFoundError):
            trait = public_crowd(database, scale.pooling(set_id)[0]).trait
            if trait.wording[:3] == tuple(wording.values()):
                return wording | sharer | {"trait": trait.id}
    return wording | sharer if set_id == visitors else wording


def _shared(wanted: AxisDep) -> dict[str, Any] | None:
    """What anyone with the link may know. A private set has no share link: the script asks with its token."""
    database = wanted.site.database
    try:
        with database.read() as connection:
            session = session_for_result(connection, wanted.session_id, None)
    except UnauthorizedError:
        return None
    shared: dict[str, Any] = {
        "scales": listed(session.scales),
        "link": absolute_url(wanted.request, f"/result/{session.public_id}"),
        "expires": session.expires_at and session.expires_at.date(),
        "same_scale": _same_scale(database, session, wanted.scale),
        "report": None,
    }
    # Without an axis the script asks again, once its last ratings are sent, and shows the reason.
    with suppress(ConflictError, InvalidInputError):
        result, axis = wanted.reveal(session)
        mean, step = axis.clips()
        report = axis_report(result, axis) | {"mean": mean.packed(), "step": step.packed(STEP_DECIMALS)}
        shared["report"] = {name: value for name, value in report.items() if name not in NOT_INLINED}
    return shared


@router.get("/result/{session_id}", include_in_schema=False, dependencies=[AXIS_LIMIT, IN_STUDY_LANGUAGE])
async def result_page(request: Request, wanted: AxisDep) -> Response:
    from eigenwalker.render.cards import CAPTION

    if (bare := wanted.session_id.rstrip(".,;:!)")) != wanted.session_id:  # Copied out of a sentence.
        return redirect(request, f"/result/{quote(bare)}")
    shared = await in_thread(request, partial(_shared, wanted), AXES)
    choice = f"scale={wanted.scale}&method={wanted.method}&components={wanted.components}"
    picture = absolute_url(request, f"{RESOURCE.format(session_id=wanted.session_id)}/preview.png?{choice}")
    context: dict[str, Any] = {"shared": shared, "picture": picture, "caption": CAPTION, "has_mp4": has_mp4()}
    return page(request, "result.html", frameable=True, session_id=wanted.session_id, **context)


@router.get(f"{RESOURCE}/preview.png", dependencies=[RENDER_LIMIT], **sends(["image/png"]))
async def preview_picture(wanted: AxisDep) -> Response:
    """The picture that messengers show with a share link."""
    from eigenwalker.render.cards import preview

    stamp = "Simulated data" if wanted.site.simulated else ""
    png = await wanted.answer(lambda _, axis: preview(axis.mean, axis.step, ends(axis.alpha_range), stamp))
    # No shared cache may keep it past the session's deletion.
    return Response(png, headers={"Cache-Control": "private, max-age=600"}, media_type="image/png")


@router.post(f"{RESOURCE}/captioned.gif", dependencies=[RENDER_LIMIT], **sends(["image/gif"]))
async def captioned(request: Request, wanted: AxisDep, asked: Captioned) -> Response:
    """The sweep of `axis/render` with a moving slider, and a caption that the caller has drawn."""
    from eigenwalker.render.cards import captioned_gif, read_caption

    line = await wanted.answer(
        lambda _, axis: (axis.mean, part_of(axis.step, asked.part), ends(axis.alpha_range))
    )
    draw = partial(captioned_gif, *line, asked.view, asked.lines, read_caption(asked.caption))
    return file_response(await run_job(request, partial(write_bytes, draw), QUICK_RENDERS), None, "image/gif")


@router.get(f"{RESOURCE}/comparison", response_model=ComparisonReply, dependencies=[AXIS_LIMIT])
async def compare(
    wanted: AxisDep,
    other: Annotated[str, Query(alias="with", description="The id in another result's share link.")],
    with_scale: ScaleNumber = 0,
) -> Response:
    """Another person's axis on the same scale and walkers, and how far the two agree; else 409."""
    theirs = await replace(wanted, session_id=other, scale=with_scale, token=None).answer(lambda *both: both)
    return await wanted.answer(lambda result, axis: json_reply(comparison_report(result, axis, *theirs)))
