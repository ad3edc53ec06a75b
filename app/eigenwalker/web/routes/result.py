"""The result page. Its address is the share link."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from eigenwalker.errors import UnauthorizedError
from eigenwalker.render.render import has_mp4
from eigenwalker.sessions.store import session_for_result
from eigenwalker.web.context import Db
from eigenwalker.web.pages import page, redirect

router = APIRouter(include_in_schema=False)


@router.get("/result/{session_id}")
def result_page(request: Request, database: Db, session_id: str) -> Response:
    if (bare := session_id.rstrip(".,;:!)")) != session_id:  # The link was copied out of a sentence.
        return redirect(request, f"/result/{quote(bare)}")
    try:
        with database.read() as connection:
            scales = [scale.model_dump() for scale in session_for_result(connection, session_id, None).scales]
    except UnauthorizedError:
        # A private set has no share link. The script holds the token, if anyone here does.
        scales = None
    return page(
        request, "result.html", frameable=True, session_id=session_id, scales=scales, has_mp4=has_mp4()
    )
