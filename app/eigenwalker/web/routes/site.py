"""The page on which researchers say who runs the site."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.errors import InvalidInputError
from eigenwalker.sessions.operator import Operator, change_operator, read_operator
from eigenwalker.web.access import RESEARCHERS_ONLY
from eigenwalker.web.context import Db
from eigenwalker.web.language import current_choice
from eigenwalker.web.pages import page, redirect

SITE = "/research/site"
router = APIRouter(prefix=SITE, include_in_schema=False, dependencies=[RESEARCHERS_ONLY])


def _form(
    request: Request,
    values: Mapping[str, object],
    saved: bool = False,
    problem: InvalidInputError | None = None,
) -> Response:
    context = {"fields": Operator.model_fields, "values": values, "saved": saved, "problem": problem}
    context["language_problems"] = current_choice.get().offered.problems
    return page(
        request, "research/site.html", status=problem.status if problem else 200, frameable=False, **context
    )


@router.get("")
def site_page(request: Request, database: Db, saved: bool = False) -> Response:
    return _form(request, dict(read_operator(database)), saved)


@router.post("")
async def change_site(request: Request, database: Db) -> Response:
    async with request.form(max_files=0) as form:
        typed = {name: str(form[name]) for name in Operator.model_fields if name in form}
    try:
        await run_in_threadpool(change_operator, database, typed)
    except InvalidInputError as problem:
        return _form(request, typed, problem=problem)
    return redirect(request, f"{SITE}?saved=true")
