"""Saving ratings: the busiest routes of the site.

They read their own parameters, as FastAPI's reading costs more than storing a rating does.
"""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter, ValidationError

from eigenwalker.errors import InvalidInputError
from eigenwalker.sessions.answers import Answer, Change, apply_changes
from eigenwalker.validation import refusing_invalid
from eigenwalker.web.context import session_bearer, site_of

router = APIRouter(prefix="/api/v1/sessions/{session_id}/ratings", tags=["sessions"])

_INTEGER = TypeAdapter(int)
_ADDRESSED: dict[str, Any] = {
    "security": [{session_bearer.scheme_name: []}],
    "parameters": [
        {"name": "session_id", "in": "path", "required": True, "schema": {"type": "string"}},
        {"name": "trial", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 0}},
    ],
}
_ANSWER = {"required": True, "content": {"application/json": {"schema": Answer.model_json_schema()}}}


async def _submit(request: Request, answer: Answer | None) -> Response:
    try:
        trial = _INTEGER.validate_python(request.path_params["trial"])
    except ValidationError:
        raise InvalidInputError("trial must be a whole number.", field="trial") from None
    bearer = await session_bearer(request)
    change = Change(request.path_params["session_id"], bearer.credentials if bearer else None, trial, answer)
    await site_of(request).writer.submit(apply_changes, change)
    return Response(status_code=204)


@router.put("/{trial}", status_code=204, openapi_extra=_ADDRESSED | {"requestBody": _ANSWER})
async def save_rating(request: Request) -> Response:
    """Answers once the rating is on disk. Sending it again is harmless; a new value replaces the old."""
    body = await request.body()
    with refusing_invalid():
        answer = Answer.model_validate_json(body)
    return await _submit(request, answer)


@router.delete("/{trial}", status_code=204, openapi_extra=_ADDRESSED)
async def withdraw_rating(request: Request) -> Response:
    """Takes a rating back, if there is one."""
    return await _submit(request, None)
