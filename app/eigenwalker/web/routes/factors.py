"""The factor analysis of the site's ratings."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict

from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.exports.formats import find_format
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import CONDITIONS, Condition
from eigenwalker.render.figures import MEDIA_TYPES
from eigenwalker.sessions.stimuli import shown
from eigenwalker.sets.store import load_set
from eigenwalker.traits.factors import MAX_FACTORS, FactorOptions
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool, open_pool
from eigenwalker.validation import refusing_invalid
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.downloads import TABLE_TYPES, figure_response, file_name, file_response
from eigenwalker.web.factor_jobs import FactorJobs
from eigenwalker.web.factor_view import FactorsReply
from eigenwalker.web.filters import FilteredRoute, FiltersDep, filter_form
from eigenwalker.web.pages import page
from eigenwalker.web.replies import JSON, json_reply, sends
from eigenwalker.web.schemas import ClipReply
from eigenwalker.web.work import compute, run_job

router = APIRouter(tags=["research"], route_class=FilteredRoute)

FACTORS_API = "/api/v1/research/factors"
MapAxis = Annotated[int, Query(ge=1, description="A factor's number, for the map.")]


class _OptionsAmongFilters(FactorOptions):
    model_config = ConfigDict(extra="ignore")


async def _options(options: Annotated[_OptionsAmongFilters, Query()]) -> FactorOptions:
    return options


async def _jobs(
    researcher: ResearcherDep,
    database: Db,
    filters: FiltersDep,
    options: Annotated[FactorOptions, Depends(_options)],
) -> FactorJobs:
    return FactorJobs(database, researcher.id, filters, options)


FactorsDep = Annotated[FactorJobs, Depends(_jobs)]


def _page(request: Request, asked: FactorJobs, view: dict[str, Any] | None, obstacle: str | None) -> Response:
    with open_pool(asked.database, asked.researcher_id, asked.filters) as pool:
        form = filter_form(pool)
    return page(
        request,
        "research/factors.html",
        form=form,
        options=asked.options,
        chosen=asked.options.model_dump(exclude_defaults=True),
        view=view,
        obstacle=obstacle,
        conditions={name: name.replace("_", " ").capitalize() for name in CONDITIONS},
        max_factors=MAX_FACTORS,
        figure_formats=MEDIA_TYPES,
        api=FACTORS_API,
    )


@router.get("/research/factors", include_in_schema=False)
async def factors_page(request: Request, asked: FactorsDep) -> Response:
    # Unrotated factors mix groups of traits, and are hard to read.
    if "rotation" not in request.query_params:
        asked = replace(asked, options=asked.options.model_copy(update={"rotation": "varimax"}))
    try:
        view, obstacle = await compute(request, asked.view), None
    except (ConflictError, InvalidInputError) as error:
        view, obstacle = None, str(error)
    return await run_in_threadpool(_page, request, asked, view, obstacle)


@router.get(FACTORS_API, response_model=FactorsReply)
async def factors(request: Request, asked: FactorsDep) -> Response:
    """Factors of the walker × trait matrix of adjusted means. 409 says what is missing."""
    return file_response(await run_job(request, asked.write_json), None, JSON)


@router.get(FACTORS_API + "/figures/{figure}", **sends(MEDIA_TYPES.values()))
async def factor_figure(
    request: Request,
    asked: FactorsDep,
    figure: Literal["scree", "loadings", "correlations", "map"],
    format: Literal["svg", "png", "pdf"] = "svg",
    across: MapAxis = 1,
    up: MapAxis = 2,
) -> Response:
    return await figure_response(request, partial(asked.figure, figure, format, across, up), figure, format)


@router.get(FACTORS_API + "/tables/{table}", **sends(TABLE_TYPES))
async def factor_table(
    request: Request,
    site: SiteDep,
    asked: FactorsDep,
    table: Literal["loadings", "scores", "correlations"],
    format: str = "csv",
) -> Response:
    chosen = find_format(format)
    file = await run_job(request, partial(asked.write_table, table, chosen))
    return file_response(file, file_name(table, chosen.extension, site.simulated), chosen.media_type)


@router.get(FACTORS_API + "/walker", response_model=ClipReply)
def walker_on_map(
    researcher: ResearcherDep, database: Db, set: str, walker: str, condition: Condition = "full"
) -> Response:
    """One walker of any set that the researcher's ratings are about."""
    with refusing_invalid(), database.read() as connection:
        pool = Pool(connection, researcher.id).filtered(Filters(set=set))
        walker_set = load_set(connection, pool.set_id or "")
    return json_reply(Clip.of(shown(walker_set, condition)[walker_set.index(walker)]).to_json())
