"""A short way to the busiest routes: FastAPI takes longer to reach one than we take to store a rating."""

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from eigenwalker.errors import EigenwalkerError
from eigenwalker.web.refusals import refuse


class FastLane:
    """Calls the router's endpoints directly. Each must take only the request, and return a response."""

    def __init__(self, app: ASGIApp, router: APIRouter) -> None:
        self._app = app
        self._routes = {
            method: route
            for route in router.routes
            if isinstance(route, APIRoute)
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = self._routes.get(scope.get("method", ""))
        match = route and route.path_regex.match(scope["path"].removeprefix(scope["root_path"]))
        if not route or not match:
            await self._app(scope, receive, send)
            return
        scope["path_params"] = match.groupdict()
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
