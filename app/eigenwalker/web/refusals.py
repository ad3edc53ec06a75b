"""Every refusal is one sentence: `{"detail", "field"}` for programs, a page for people."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from eigenwalker.errors import EigenwalkerError
from eigenwalker.i18n import _
from eigenwalker.validation import invalid_input
from eigenwalker.web.pages import page
from eigenwalker.web.replies import json_reply

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, 503: {"Retry-After": "1"}}


class Refusal(BaseModel):
    detail: str
    field: str | None


def refuse(
    request: Request,
    status: int,
    detail: str,
    field: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        reply: Response = page(
            request, "refusal.html", status=status, frameable=True, code=status, detail=detail
        )
    else:
        reply = json_reply({"detail": detail, "field": field}, status)
    reply.headers.update({**_HEADERS.get(status, {}), **(headers or {})})
    return reply


def as_refusal(error: EigenwalkerError | RequestValidationError) -> EigenwalkerError:
    if isinstance(error, EigenwalkerError):
        return error
    # FastAPI puts "body", "query" or "path" before each field's name.
    return invalid_input([each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors()])


def install_refusals(app: FastAPI) -> None:
    @app.exception_handler(EigenwalkerError)
    async def ours(request: Request, error: EigenwalkerError) -> Response:
        return refuse(request, error.status, error.args[0], error.field)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return await ours(request, as_refusal(error))

    @app.exception_handler(HTTPException)
    async def framework(request: Request, error: HTTPException) -> Response:
        detail = _("There is nothing at this address.") if error.status_code == 404 else error.detail
        return refuse(request, error.status_code, detail, headers=error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return refuse(request, 400, "The request was cut off.")

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        # The exception goes on to Uvicorn, which logs it and closes the connection.
        detail = _("The server failed on this request; its log says where.")
        return refuse(request, 500, detail, headers={"Connection": "close"})
