"""The page that erases a session, after showing which one it is."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from eigenwalker.errors import EigenwalkerError
from eigenwalker.traits.erasure import erase_session, find_erasable
from eigenwalker.web.access import RESEARCHERS_ONLY, ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.pages import page, redirect

ERASE = "/research/erase"
TEMPLATE = "research/erase.html"
router = APIRouter(prefix=ERASE, include_in_schema=False)

Link = Annotated[str, Form(max_length=2000)]


@router.get("", dependencies=[RESEARCHERS_ONLY])
def erase_page(request: Request, done: bool = False) -> Response:
    return page(request, TEMPLATE, done=done)


@router.post("/find")
def ask_before_erasing(request: Request, researcher: ResearcherDep, database: Db, link: Link) -> Response:
    try:
        with database.read() as connection:
            found = find_erasable(connection, researcher.id, link)
    except EigenwalkerError as refusal:
        return page(request, TEMPLATE, status=refusal.status, problem=refusal, link=link)
    return page(request, TEMPLATE, found=found)


@router.post("")
def submit_erasure(request: Request, researcher: ResearcherDep, database: Db, link: Link) -> Response:
    try:
        erase_session(database, researcher.id, link)
    except EigenwalkerError as refusal:
        return page(request, TEMPLATE, status=refusal.status, problem=refusal, link=link)
    return redirect(request, f"{ERASE}?done=true")
