"""Who may use the researchers' routes: a signed-in browser, or a program with an API token."""

from datetime import timedelta
from typing import Annotated
from urllib.parse import urlencode, urlsplit

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from eigenwalker.accounts.credentials import LIFETIMES, CredentialKind, issue, sign_out
from eigenwalker.accounts.researchers import Researcher, holder_of
from eigenwalker.accounts.throttle import browser_mark
from eigenwalker.errors import ForbiddenError, UnauthorizedError
from eigenwalker.web.context import site_of
from eigenwalker.web.pages import redirect, site_path

COOKIE = "eigenwalker_sign_in"
BROWSER_COOKIE = "eigenwalker_browser"
BROWSER_LIFETIME = timedelta(days=365)
HOME = "/research"
SIGN_IN = "/research/sign-in"
WELCOME = "/research/welcome"

api_bearer = HTTPBearer(auto_error=False, scheme_name="ApiToken")


async def refuse_cross_site(request: Request) -> None:
    """Browsers say where a request comes from: by `Sec-Fetch-Site` under TLS, and by `Origin` anywhere."""
    if request.method in ("GET", "HEAD"):
        return
    fetch_site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if fetch_site is not None:
        ours = fetch_site in ("same-origin", "none")
    else:
        ours = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not ours:
        raise ForbiddenError("This request came from another site, so it was refused.")


SAME_SITE = Depends(refuse_cross_site)


def _holder(request: Request, token: str | None, kind: CredentialKind) -> Researcher | None:
    if not token:
        return None
    with site_of(request).database.read() as connection:
        return holder_of(connection, token, kind)


def sign_in_cookie(request: Request) -> str:
    """The cookie's name. Browsers share cookies between ports, and a demo runs beside the real site."""
    return f"{COOKIE}_demo_{request.url.port}" if site_of(request).simulated else COOKIE


def sign_in_token(request: Request) -> str:
    return request.cookies.get(sign_in_cookie(request)) or request.cookies.get(COOKIE, "")


def signed_in(request: Request, _: Annotated[None, SAME_SITE]) -> Researcher:
    if researcher := _holder(request, sign_in_token(request), "sign_in"):
        return researcher
    if "text/html" in request.headers.get("accept", ""):
        # A form that was sent leads back to its page.
        page = urlsplit(str(request.url) if request.method == "GET" else request.headers.get("referer", ""))
        path = page.path.removeprefix(site_path(request, ""))
        query = urlencode({"next": f"{path}?{page.query}".removesuffix("?")})
        raise HTTPException(303, "Sign in first.", {"Location": site_path(request, f"{SIGN_IN}?{query}")})
    if request.cookies or "referer" in request.headers or "origin" in request.headers:  # A page's script.
        ended = "Your sign-in has ended. Sign in again in another tab, and then repeat this here."
        raise UnauthorizedError(ended, field="sign_in")
    raise UnauthorizedError("Sign in first, or send an API token as a bearer token.")


def current_researcher(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(api_bearer)],
    _: Annotated[None, SAME_SITE],
) -> Researcher:
    if bearer is None:
        return signed_in(request, None)
    if researcher := _holder(request, bearer.credentials, "api_token"):
        return researcher
    raise UnauthorizedError("This API token is wrong or has been revoked.")


# For the `dependencies` of a router or route that does not ask who the researcher is.
RESEARCHERS_ONLY = Depends(current_researcher)
ResearcherDep = Annotated[Researcher, RESEARCHERS_ONLY]
# For the account's own settings, so that a leaked API token cannot make further credentials.
SignedInDep = Annotated[Researcher, Depends(signed_in)]


def _browser_name(request: Request) -> str:
    agent = request.headers.get("user-agent", "")
    browsers = {"Firefox/": "Firefox", "Edg/": "Edge", "Chrome/": "Chrome", "Safari/": "Safari"}
    return next((name for mark, name in browsers.items() if mark in agent), "Another program")


def set_cookie(request: Request, reply: Response, name: str, value: str, lifetime: timedelta) -> None:
    reply.set_cookie(
        name,
        value,
        max_age=int(lifetime.total_seconds()),
        path=site_path(request, "/"),
        # The origin tells of TLS even where a proxy that ends it does not.
        secure=request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )


def end_sign_in(request: Request) -> Response:
    sign_out(site_of(request).database, sign_in_token(request))
    reply = redirect(request, SIGN_IN)
    reply.delete_cookie(sign_in_cookie(request), site_path(request, "/"))
    return reply


def start_sign_in(request: Request, researcher: Researcher, destination: str = HOME) -> Response:
    """A redirect that sets the cookie. It leads nowhere but to the researchers' own routes."""
    ours = destination.startswith((HOME, "/api/v1/research")) and ".." not in urlsplit(destination).path
    reply = redirect(request, destination if ours else HOME)
    site = site_of(request)
    if not site.simulated:
        set_cookie(
            request, reply, BROWSER_COOKIE, browser_mark(site.database, researcher.name), BROWSER_LIFETIME
        )
    token = issue(site.database, "sign_in", researcher.id, _browser_name(request))
    set_cookie(request, reply, sign_in_cookie(request), token, LIFETIMES["sign_in"])
    return reply
