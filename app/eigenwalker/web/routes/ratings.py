"""Saving ratings: the busiest route of the site."""

from fastapi import APIRouter, Response

from eigenwalker.rating.ratings import Answer, Change, apply_changes
from eigenwalker.web.context import SiteDep, Token

router = APIRouter(prefix="/api/v1/sessions/{session_id}/ratings", tags=["sessions"])


@router.put("/{trial}", status_code=204)
async def save_rating(site: SiteDep, token: Token, session_id: str, trial: int, answer: Answer) -> Response:
    """Answers once the rating is on disk. Sending it again is harmless; a new value replaces the old."""
    await site.writer.submit(apply_changes, Change(session_id, token, trial, answer))
    return Response(status_code=204)


@router.delete("/{trial}", status_code=204)
async def withdraw_rating(site: SiteDep, token: Token, session_id: str, trial: int) -> Response:
    """Takes a rating back, if there is one."""
    await site.writer.submit(apply_changes, Change(session_id, token, trial, None))
    return Response(status_code=204)
