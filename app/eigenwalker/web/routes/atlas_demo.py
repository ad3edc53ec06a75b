"""The one-time sign-in that `eigenwalker demo` prints."""

from fastapi import APIRouter, Request, Response

from eigenwalker.traits.demo import use_sign_in
from eigenwalker.web.access import start_sign_in
from eigenwalker.web.context import Db

router = APIRouter(include_in_schema=False)


@router.get("/demo/{token}")
def enter_demo(request: Request, database: Db, token: str) -> Response:
    return start_sign_in(request, use_sign_in(database, token), "/research/atlas")
