"""Saving ratings: the busiest routes of the site.

They read their own parameters, as FastAPI's reading costs more than storing a rating does.
"""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import BaseModel

from eigenwalker.sessions.saving import Answer, AnswerChange, Stamp
from eigenwalker.sessions.trials import MAIN
from eigenwalker.tasks.registry import apply_changes
from eigenwalker.validation import refusing_invalid
from eigenwalker.web.context import session_bearer, site_of

router = APIRouter(prefix="/api/v1/sessions/{session_id}/ratings", tags=["sessions"])


class _Address(BaseModel):
    trial: int
    part: int = MAIN


_STAMPED = tuple(Stamp.model_fields)
_ADDRESSED: dict[str, Any] = {
    "security": [{session_bearer.scheme_name: []}],
    "parameters": [
        {"name": "session_id", "in": "path", "required": True, "schema": {"type": "string"}},
        {"name": "trial", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 0}},
        {"name": "part", "in": "query", "schema": {"type": "integer", "default": MAIN}},
        *(
            {"name": name, "in": "query", "schema": schema}
            for name, schema in Stamp.model_json_schema()["properties"].items()
        ),
    ],
}
_ANSWER = {"required": True, "content": {"application/json": {"schema": Answer.model_json_schema()}}}


async def _submit(request: Request, body: bytes | None) -> Response:
    # All are numbers, so nothing needs decoding.
    pairs = request.scope["query_string"].decode("latin-1").split("&")
    path, query = request.path_params, dict(pair.partition("=")[::2] for pair in pairs)
    with refusing_invalid():
        answer = None if body is None else Answer.model_validate_json(body)
        address = _Address.model_validate(query | path)
        stamp = None if query.keys().isdisjoint(_STAMPED) else Stamp.model_validate(query)
    scheme, credentials = get_authorization_scheme_param(request.headers.get("authorization"))
    token = credentials if scheme.lower() == "bearer" else None
    change = AnswerChange(path["session_id"], token, address.trial, answer, address.part, stamp)
    await site_of(request).writer.submit(apply_changes, change)
    return Response(status_code=204)


@router.put("/{trial}", status_code=204, openapi_extra=_ADDRESSED | {"requestBody": _ANSWER})
async def save_rating(request: Request) -> Response:
    """Answers once the rating is on disk. Sending it again is harmless; a new value replaces the old.

    With `seen`, `writer` and `sequence`, it is refused rather than replace a change that the sender missed.
    """
    return await _submit(request, await request.body())


@router.delete("/{trial}", status_code=204, openapi_extra=_ADDRESSED)
async def withdraw_rating(request: Request) -> Response:
    """Takes a rating back, if there is one."""
    return await _submit(request, None)
