"""What routes depend on. The functions are async only to spare each request a hop to a thread."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from eigenwalker.db.database import Database
from eigenwalker.db.writer import Writer
from eigenwalker.jobs import Jobs
from eigenwalker.settings import Settings
from eigenwalker.web.rate_limits import RateLimits


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database
    writer: Writer
    jobs: Jobs
    rate_limits: RateLimits
    simulated: bool


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _site(request: Request) -> Site:
    return site_of(request)


async def _database(request: Request) -> Database:
    return site_of(request).database


session_bearer = HTTPBearer(auto_error=False, scheme_name="SessionToken")


async def _token(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(session_bearer)],
) -> str | None:
    return bearer.credentials if bearer else None


SiteDep = Annotated[Site, Depends(_site)]
Db = Annotated[Database, Depends(_database)]
Token = Annotated[str | None, Depends(_token)]
