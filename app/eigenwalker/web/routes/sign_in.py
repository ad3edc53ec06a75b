"""The ways in for someone who is not signed in yet."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from eigenwalker.accounts.credentials import sign_out
from eigenwalker.accounts.passwords import MIN_LENGTH
from eigenwalker.accounts.researchers import all_researchers, authenticate, create_account, require_invitation
from eigenwalker.errors import EigenwalkerError
from eigenwalker.web.access import COOKIE, HOME, SAME_SITE, SIGN_IN, WELCOME, start_sign_in
from eigenwalker.web.context import Db
from eigenwalker.web.pages import page, redirect, site_path
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.work import PASSWORDS, in_turn

router = APIRouter(include_in_schema=False, dependencies=[SAME_SITE])

# Waiting for a password's hash must not take the threads that pages share.
ATTEMPTS = [rate_limit("sign-in attempts", "120/minute"), in_turn(PASSWORDS)]
Typed = Annotated[str, Form()]


@router.get(SIGN_IN)
def sign_in_page(request: Request, database: Db) -> Response:
    with database.read() as connection:
        has_accounts = bool(all_researchers(connection))
    return page(request, "research/sign_in.html", has_accounts=has_accounts, name="", problem="")


@router.post(SIGN_IN, dependencies=ATTEMPTS)
def sign_in(
    request: Request,
    database: Db,
    name: Typed = "",
    password: Typed = "",
    destination: Annotated[str, Query(alias="next")] = HOME,
) -> Response:
    try:
        return start_sign_in(request, authenticate(database, name, password), destination)
    except EigenwalkerError as error:
        return page(
            request, "research/sign_in.html", status=error.status, has_accounts=True, name=name, problem=error
        )


@router.post("/research/sign-out")
def leave(request: Request, database: Db) -> Response:
    if token := request.cookies.get(COOKIE):
        sign_out(database, token)
    reply = redirect(request, SIGN_IN)
    reply.delete_cookie(COOKIE, site_path(request, "/"))
    return reply


def _welcome(request: Request, name: str = "", problem: str = "", status: int = 200) -> Response:
    return page(
        request, "research/welcome.html", status=status, name=name, problem=problem, min_length=MIN_LENGTH
    )


@router.get(WELCOME + "/{invitation}")
def welcome_page(request: Request, database: Db, invitation: str) -> Response:
    with database.read() as connection:
        require_invitation(connection, invitation)
    return _welcome(request)


@router.post(WELCOME + "/{invitation}", dependencies=ATTEMPTS)
def accept_invitation(
    request: Request, database: Db, invitation: str, name: Typed = "", password: Typed = ""
) -> Response:
    with database.read() as connection:
        require_invitation(connection, invitation)
    try:
        return start_sign_in(request, create_account(database, name, password, invitation))
    except EigenwalkerError as error:
        return _welcome(request, name, str(error), error.status)
