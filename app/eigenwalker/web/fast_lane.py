"""A short way to the busiest routes: FastAPI takes longer to reach one than we take to store a rating."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from eigenwalker.errors import EigenwalkerError
from eigenwalker.web.refusals import refuse


def path_parameters(**schemas: dict[str, Any]) -> list[dict[str, Any]]:
    """For the OpenAPI description, which cannot see the parameters that an endpoint reads by itself."""
    return [{"name": name, "in": "path", "required": True, "schema": each} for name, each in schemas.items()]


class FastLane:
    """Calls these endpoints directly. Each must take only the request, and return a response."""

    def __init__(self, app: ASGIApp, routers: Sequence[APIRouter]) -> None:
        self._app = app
        self._routes = [route for each in routers for route in each.routes if isinstance(route, APIRoute)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route in self._routes:
            if scope.get("method") in (route.methods or ()) and (
                match := route.path_regex.match(scope["path"].removeprefix(scope["root_path"]))
            ):
                scope["path_params"] = match.groupdict()
                break
        else:
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        try:
            response = await route.endpoint(request)
        except EigenwalkerError as error:
            response = refuse(request, error.status, str(error), error.field)
        except HTTPException as error:
            response = refuse(request, error.status_code, error.detail)
        except ClientDisconnect:
            return
        await response(scope, receive, send)
