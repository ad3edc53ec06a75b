"""The researchers' home page, and each one's own account."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, Request, Response

from eigenwalker.accounts.credentials import LIFETIMES, credentials_of, issue, revoke
from eigenwalker.accounts.passwords import MIN_LENGTH
from eigenwalker.accounts.researchers import Researcher, all_researchers, authenticate, set_password
from eigenwalker.errors import EigenwalkerError
from eigenwalker.text import Label
from eigenwalker.tokens import token_hash
from eigenwalker.web.access import COOKIE, HOME, WELCOME, ResearcherDep, SignedInDep, start_sign_in
from eigenwalker.web.context import Db, site_of
from eigenwalker.web.pages import absolute_url, page, redirect

router = APIRouter()

ACCOUNT = "/research/account"


@router.get("/api/v1/research/me", tags=["accounts"])
async def who_am_i(researcher: ResearcherDep) -> Researcher:
    """The account that an API token belongs to."""
    return researcher


@router.get(HOME, include_in_schema=False)
async def home_page(request: Request, researcher: ResearcherDep) -> Response:
    return page(request, "research/home.html", researcher=researcher)


def _account_page(request: Request, researcher: Researcher, status: int = 200, **news: Any) -> Response:
    with site_of(request).database.read() as connection:
        held, colleagues = credentials_of(connection, researcher.id), all_researchers(connection)
    return page(
        request,
        "research/account.html",
        status=status,
        researcher=researcher,
        colleagues=colleagues,
        credentials=held,
        this_sign_in=token_hash(request.cookies[COOKIE]),
        min_length=MIN_LENGTH,
        invitation_days=LIFETIMES["invitation"].days,
        **news,
    )


@router.get(ACCOUNT, include_in_schema=False)
def account_page(request: Request, researcher: SignedInDep, changed: bool = False) -> Response:
    return _account_page(request, researcher, password_changed=changed)


@router.post(ACCOUNT + "/password", include_in_schema=False)
def change_password(
    request: Request,
    database: Db,
    researcher: SignedInDep,
    current: Annotated[str, Form()],
    password: Annotated[str, Form()],
) -> Response:
    try:
        set_password(database, authenticate(database, researcher.name, current), password)
    except EigenwalkerError as error:
        return _account_page(request, researcher, error.status, problem=error)
    return start_sign_in(request, researcher, f"{ACCOUNT}?changed=true")


@router.post(ACCOUNT + "/tokens", include_in_schema=False)
def make_api_token(
    request: Request, database: Db, researcher: SignedInDep, label: Annotated[Label, Form()]
) -> Response:
    return _account_page(request, researcher, new_token=issue(database, "api_token", researcher.id, label))


@router.post(ACCOUNT + "/invitations", include_in_schema=False)
def invite(
    request: Request, database: Db, researcher: SignedInDep, label: Annotated[Label, Form()]
) -> Response:
    token = issue(database, "invitation", researcher.id, label)
    return _account_page(request, researcher, new_invitation=absolute_url(request, f"{WELCOME}/{token}"))


@router.post(ACCOUNT + "/credentials/{credential_id}/revoke", include_in_schema=False)
def revoke_credential(
    request: Request,
    database: Db,
    researcher: SignedInDep,
    credential_id: Annotated[int, Path(ge=1, le=2**31 - 1)],
) -> Response:
    revoke(database, researcher.id, credential_id)
    return redirect(request, ACCOUNT)
