"""A study's live dashboard."""

import io
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from eigenwalker.accounts.researchers import all_researchers
from eigenwalker.accounts.rights import may
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.render.figures import MEDIA_TYPES
from eigenwalker.sets.store import is_published
from eigenwalker.studies.live import live_view
from eigenwalker.studies.store import shared_with
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import open_pool
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.pages import absolute_url, page
from eigenwalker.web.replies import json_reply, sends
from eigenwalker.web.study_access import StudyDep

router = APIRouter(tags=["studies"])

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@router.get("/research/studies/{code}", include_in_schema=False)
def dashboard_page(request: Request, database: Db, researcher: ResearcherDep, study: StudyDep) -> Response:
    with database.read() as connection:
        colleagues = [each for each in all_researchers(connection) if each.id != researcher.id]
        sharers, set_is_published = shared_with(connection, study), is_published(connection, study.set_id)
        is_owner = may(connection, researcher.id, "manage study", study.id)
    return page(
        request,
        f"tasks/{study.design.task}/dashboard.html",
        study=study,
        is_owner=is_owner,
        colleagues=colleagues,
        sharers=sharers,
        set_is_published=set_is_published,
        join_url=absolute_url(request, "/join"),
        is_local=urlsplit(absolute_url(request, "")).hostname in THIS_COMPUTER,
    )


@router.get("/api/v1/research/studies/{code}/qr.svg", **sends([MEDIA_TYPES["svg"]]))
def qr_code(request: Request, study: StudyDep) -> Response:
    """The study's link as a QR code."""
    import segno

    code = segno.make_qr(absolute_url(request, f"/join/{study.code}"), error="m")
    code.save(picture := io.BytesIO(), kind="svg", light="#fff", border=3, omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


@router.get("/api/v1/research/studies/{code}/live", responses={204: {"description": "Nothing has changed."}})
def live(
    database: Db, study: StudyDep, trait: str = "", since: str = "", method: Method = DEFAULT_METHOD
) -> Response:
    """Progress, and one trait's axis and agreement. `since` is the `version` of an earlier reply."""
    with open_pool(database, None, Filters(study=(study.code,))) as pool:
        view = live_view(pool, study, trait, since, method)
    return Response(status_code=204) if view is None else json_reply(view)
