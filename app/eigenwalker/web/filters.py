"""The pool's filters as query parameters, and what `research/filters.html` needs to offer them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query
from pydantic import ConfigDict
from sqlalchemy import select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.tables.studies import studies
from eigenwalker.sessions.rater import countries
from eigenwalker.sets.catalogue import usable_sets
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool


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


def filter_form(pool: Pool) -> FilterForm:
    visible = select(studies.c.code, studies.c.title).where(allowed(pool.researcher_id, "see study"))
    found = pool.connection.execute(visible.order_by(studies.c.id.desc()))
    return FilterForm(
        pool.filters,
        {code: f"{title} ({code})" if title else code for code, title in found},
        {entry.id: entry.name for entry in usable_sets(pool.connection, pool.researcher_id)},
        countries(),
    )
