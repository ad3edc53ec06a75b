"""The application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.routing import APIRoute, iter_route_contexts
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from eigenwalker.db.facts import is_simulated
from eigenwalker.db.writer import Writer
from eigenwalker.discovery import members
from eigenwalker.installation import open_installation
from eigenwalker.jobs import Jobs
from eigenwalker.settings import Settings
from eigenwalker.web import routes
from eigenwalker.web.context import Site
from eigenwalker.web.guard import Guard
from eigenwalker.web.rate_limits import RateLimits
from eigenwalker.web.refusals import Refusal, install_refusals
from eigenwalker.web.routes import ratings
from eigenwalker.web.threads import limit_threads
from eigenwalker.web.upkeep import upkeep


class _Compression(GZipMiddleware):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A saved rating's reply is empty, and getting ready to compress would take a tenth of its time."""
        is_rating = scope.get("method") == "PUT" and "/ratings/" in scope["path"]
        await (self.app if is_rating else super().__call__)(scope, receive, send)


def _precedence(route: BaseRoute) -> tuple[list[bool], str]:
    """Routes are tried in turn, `/studies/new` before `/studies/{code}` whichever files hold them."""
    assert isinstance(route, APIRoute)
    return ["{" in part for part in route.path.split("/")], route.path


def _add_routes(app: FastAPI) -> None:
    found = (route for router in members(routes, "router") for route in router.routes)
    app.include_router(APIRouter(routes=sorted(found, key=_precedence)))
    # Saving is much faster as a plain route that is tried first. One with a dependency, whether its own,
    # its router's or the application's, is left to FastAPI, so that no guard is ever skipped.
    app.router.routes[:0] = [
        Route(route.path_format or "", ratings.save_rating, methods=route.methods)
        for route in iter_route_contexts(app.routes)
        if route.endpoint is ratings.save_rating and not route.dependant.dependencies
    ]


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        limit_threads()
        with open_installation(settings) as database, closing(Jobs()) as jobs:
            with database.read() as connection:
                simulated = is_simulated(connection)
            writer = Writer(database)
            app.state.site = Site(settings, database, writer, jobs, RateLimits(), simulated)
            async with upkeep(app.state.site):
                yield
            await writer.close()

    app = FastAPI(
        title="Eigenwalker",
        version=version("eigenwalker"),
        lifespan=lifespan,
        responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}},
        telemetry={"tracing": False, "metrics": False, "logs": False},
        # The interactive pages would load scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(_Compression, minimum_size=1000, compresslevel=1)
    app.add_middleware(Guard, root_path=settings.root_path)
    install_refusals(app)
    _add_routes(app)
    return app
