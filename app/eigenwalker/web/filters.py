"""The pool's filters as query parameters, and what `research/filters.html` needs to offer them."""

import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ConfigDict
from sqlalchemy import select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import EigenwalkerError
from eigenwalker.sessions.rater import countries
from eigenwalker.sets.catalogue import usable_sets
from eigenwalker.tasks.questions.question import Item
from eigenwalker.tasks.questions.stored import Asked
from eigenwalker.text import plain_code
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool
from eigenwalker.web.access import signed_in
from eigenwalker.web.context import site_of
from eigenwalker.web.language import current_choice
from eigenwalker.web.pages import page
from eigenwalker.web.refusals import as_refusal

LABELS = {
    "study": "Ratings from",
    "set": "Walker set",
    "view": "View (degrees)",
    "since": "From day (UTC)",
    "until": "To day (UTC)",
    "min_age": "Youngest age",
    "max_age": "Oldest age",
    "sex": "Rater’s sex",
    "country": "Country",
    "language": "Language",
    "answer": "Answers to the questions",
    "exclude": "Leave out sessions that are",
}
_LISTS = ("study", "exclude", "answer")
# Each field of the forms, with the prefix of its group and its filter's name.
_FIELDS = {prefix + name: (prefix, name) for prefix in ("", "a_", "b_") for name in LABELS}


class _AmongOthers(Filters):
    """A route may have query parameters of its own."""

    model_config = ConfigDict(extra="ignore")


async def _filters(filters: Annotated[_AmongOthers, Query()]) -> Filters:
    return filters


FiltersDep = Annotated[Filters, Depends(_filters)]


@dataclass(frozen=True)
class FilterForm:
    """The choices map a value to its label."""

    filters: Filters
    studies: dict[str, str]
    sets: dict[str, str]
    countries: dict[str, str]
    languages: dict[str, str]
    questions: list[Item]
    labels = LABELS


def filter_form(pool: Pool) -> FilterForm:
    visible = select(*studies.c["id", "code", "title"]).where(allowed(pool.researcher_id, "see study"))
    found = pool.connection.execute(visible.order_by(studies.c.id.desc())).all()
    chosen = [study.id for study in found if study.code in map(plain_code, pool.filters.own_studies)]
    return FilterForm(
        pool.filters,
        {code: f"{title} ({code})" if title else code for _, code, title in found},
        {entry.id: entry.name for entry in usable_sets(pool.connection, pool.researcher_id)},
        countries(),
        current_choice.get().offered.names,
        list({item.column.name: item for _, item in Asked(pool.connection, chosen).items}.values()),
    )


class FilteredRoute(APIRoute):
    """On a page, a refused filter leads back to the form, with what was typed and the reason beside it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_ask_again(request: Request) -> Response:
            try:
                return await handle(request)
            except (RequestValidationError, EigenwalkerError) as error:
                refusal = as_refusal(error)
                field = (refusal.field or "").partition(".")[0]
                if field not in _FIELDS or "text/html" not in request.headers.get("accept", ""):
                    raise
                return await run_in_threadpool(_form_again, request, refusal, field)

        return handle if self.include_in_schema else handle_or_ask_again


def _form_again(request: Request, refusal: EigenwalkerError, field: str) -> Response:
    query = request.query_params
    prefixes = sorted({_FIELDS[name][0] for name in (field, *query) if name in _FIELDS})
    typed = {
        prefix: {
            name: query.getlist(prefix + name) if name in _LISTS else query.get(prefix + name)
            for name in LABELS
        }
        for prefix in prefixes
    }
    names = rf"\b(?:[ab]_)?({'|'.join(LABELS)})(?:\.\d+)?(?=:| must|, which)"
    problem = re.sub(names, lambda name: f"“{LABELS[name[1]]}”", str(refusal))
    researcher = signed_in(request, None)
    with site_of(request).database.read() as connection:
        form = filter_form(Pool(connection, researcher.id))
    others = [(name, value) for name, value in query.multi_items() if name not in _FIELDS]
    context: dict[str, Any] = {"form": form, "typed": typed, "others": others, "problems": {field: problem}}
    return page(request, "research/refused_filters.html", status=refusal.status, **context)
