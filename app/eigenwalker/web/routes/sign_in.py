"""The ways in for someone who is not signed in yet."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from eigenwalker.accounts.passwords import MIN_LENGTH
from eigenwalker.accounts.researchers import all_researchers, authenticate, create_account, require_invitation
from eigenwalker.errors import EigenwalkerError
from eigenwalker.traits.demo import use_sign_in
from eigenwalker.web.access import HOME, SAME_SITE, SIGN_IN, WELCOME, end_sign_in, start_sign_in
from eigenwalker.web.context import Db
from eigenwalker.web.pages import page
from eigenwalker.web.password_checks import TYPED_NAME_TURN

router = APIRouter(include_in_schema=False, dependencies=[SAME_SITE])

Typed = Annotated[str, Form()]


@router.get(SIGN_IN)
def sign_in_page(request: Request, database: Db) -> Response:
    with database.read() as connection:
        has_accounts = bool(all_researchers(connection))
    return page(request, "research/sign_in.html", has_accounts=has_accounts, name="", problem="")


@router.post(SIGN_IN)
def sign_in(
    request: Request,
    database: Db,
    is_guessed: Annotated[bool, TYPED_NAME_TURN],
    name: Typed = "",
    password: Typed = "",
    destination: Annotated[str, Query(alias="next")] = HOME,
) -> Response:
    try:
        return start_sign_in(request, authenticate(database, name, password), destination)
    except EigenwalkerError as error:
        status = 429 if is_guessed else error.status
        return page(
            request, "research/sign_in.html", status=status, has_accounts=True, name=name, problem=error
        )


@router.post("/research/sign-out")
def leave(request: Request) -> Response:
    return end_sign_in(request)


def _welcome(request: Request, name: str = "", problem: object = None, status: int = 200) -> Response:
    return page(
        request, "research/welcome.html", status=status, name=name, problem=problem, min_length=MIN_LENGTH
    )


@router.get(WELCOME + "/{invitation}")
def welcome_page(request: Request, database: Db, invitation: str) -> Response:
    with database.read() as connection:
        require_invitation(connection, invitation)
    return _welcome(request)


@router.post(WELCOME + "/{invitation}", dependencies=[TYPED_NAME_TURN])
def accept_invitation(
    request: Request, database: Db, invitation: str, name: Typed = "", password: Typed = ""
) -> Response:
    with database.read() as connection:
        require_invitation(connection, invitation)
    try:
        return start_sign_in(request, create_account(database, name, password, invitation))
    except EigenwalkerError as error:
        return _welcome(request, name, error, error.status)


@router.get("/demo/{token}")
def enter_demo(request: Request, database: Db, token: str) -> Response:
    """The one-time sign-in that `eigenwalker demo` prints."""
    return start_sign_in(request, use_sign_in(database, token), "/research/atlas")
