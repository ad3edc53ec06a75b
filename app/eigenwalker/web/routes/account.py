"""The researchers' home page, and each one's own account."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, Request, Response

from eigenwalker.accounts.credentials import LIFETIMES, CredentialKind, credentials_of, issue, revoke
from eigenwalker.accounts.passwords import MIN_LENGTH
from eigenwalker.accounts.removal import holdings, remove_account
from eigenwalker.accounts.researchers import Researcher, all_researchers, authenticate, set_password
from eigenwalker.db.database import Database
from eigenwalker.errors import EigenwalkerError, UnauthorizedError
from eigenwalker.sessions.operator import read_operator
from eigenwalker.text import Label
from eigenwalker.tokens import token_hash
from eigenwalker.web.access import (
    HOME,
    WELCOME,
    ResearcherDep,
    SignedInDep,
    end_sign_in,
    set_cookie,
    sign_in_token,
    start_sign_in,
)
from eigenwalker.web.context import Db, site_of
from eigenwalker.web.pages import absolute_url, page, redirect, site_path
from eigenwalker.web.password_checks import OWN_PASSWORD_TURN

router = APIRouter()

ACCOUNT = "/research/account"
# Takes a new token or invitation through the redirect to the page that shows it, once.
NEW_SECRET = "eigenwalker_new_secret"


@router.get("/api/v1/research/me", tags=["accounts"])
async def who_am_i(researcher: ResearcherDep) -> Researcher:
    """The account that an API token belongs to."""
    return researcher


@router.get(HOME, include_in_schema=False)
def home_page(request: Request, database: Db, researcher: ResearcherDep) -> Response:
    read_operator(database)  # Another worker may just have stored the contact that this page asks for.
    return page(request, "research/home.html", researcher=researcher)


def _account_page(request: Request, researcher: Researcher, status: int = 200, **news: Any) -> Response:
    with site_of(request).database.read() as connection:
        held, colleagues = credentials_of(connection, researcher.id), all_researchers(connection)
        owned = holdings(connection, researcher)
    return page(
        request,
        "research/account.html",
        status=status,
        researcher=researcher,
        colleagues=colleagues,
        credentials=held,
        owned=owned,
        this_sign_in=token_hash(sign_in_token(request)),
        min_length=MIN_LENGTH,
        invitation_days=LIFETIMES["invitation"].days,
        **news,
    )


@router.get(ACCOUNT, include_in_schema=False)
def account_page(request: Request, researcher: SignedInDep, changed: bool = False) -> Response:
    token = request.cookies.get(NEW_SECRET, "")
    link = absolute_url(request, f"{WELCOME}/{token}")
    secret = {"hash": token_hash(token), "api_token": token, "invitation": link}
    reply = _account_page(request, researcher, password_changed=changed, secret=secret)
    if token:
        reply.delete_cookie(NEW_SECRET, site_path(request, "/"))
    return reply


def _confirmed(database: Database, researcher: Researcher, current: str) -> Researcher:
    try:
        return authenticate(database, researcher.name, current)
    except UnauthorizedError:
        raise UnauthorizedError("This password is wrong.", field="current") from None


@router.post(ACCOUNT + "/password", dependencies=[OWN_PASSWORD_TURN], include_in_schema=False)
def change_password(
    request: Request,
    database: Db,
    researcher: SignedInDep,
    current: Annotated[str, Form()],
    password: Annotated[str, Form()],
) -> Response:
    try:
        set_password(database, _confirmed(database, researcher, current), password)
    except EigenwalkerError as error:
        return _account_page(request, researcher, error.status, problem=error)
    return start_sign_in(request, researcher, f"{ACCOUNT}?changed=true")


@router.post(ACCOUNT + "/remove", dependencies=[OWN_PASSWORD_TURN], include_in_schema=False)
def remove_own_account(
    request: Request,
    database: Db,
    researcher: SignedInDep,
    current: Annotated[str, Form()],
    to: Annotated[str, Form()] = "",
) -> Response:
    """Only one's own: removing a colleague's would be a way to take their private work."""
    try:
        remove_account(database, _confirmed(database, researcher, current), to)
    except EigenwalkerError as error:
        return _account_page(request, researcher, error.status, problem=error)
    return end_sign_in(request)


def _issue(request: Request, kind: CredentialKind, researcher: Researcher, label: str) -> Response:
    """A redirect, so that reloading the page makes no second one."""
    reply = redirect(request, ACCOUNT)
    token = issue(site_of(request).database, kind, researcher.id, label)
    set_cookie(request, reply, NEW_SECRET, token, timedelta(minutes=1))
    return reply


@router.post(ACCOUNT + "/tokens", include_in_schema=False)
def make_api_token(request: Request, researcher: SignedInDep, label: Annotated[Label, Form()]) -> Response:
    return _issue(request, "api_token", researcher, label)


@router.post(ACCOUNT + "/invitations", include_in_schema=False)
def invite(request: Request, researcher: SignedInDep, label: Annotated[Label, Form()]) -> Response:
    return _issue(request, "invitation", researcher, label)


@router.post(ACCOUNT + "/credentials/{credential_id}/revoke", include_in_schema=False)
def revoke_credential(
    request: Request,
    database: Db,
    researcher: SignedInDep,
    credential_id: Annotated[int, Path(ge=1, le=2**31 - 1)],
) -> Response:
    revoke(database, researcher.id, credential_id)
    return redirect(request, ACCOUNT)
