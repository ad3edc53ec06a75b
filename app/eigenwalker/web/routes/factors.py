"""The factor analysis of the site's ratings."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import ConfigDict

from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.exports.analysis_figures import FACTOR_FIGURES, draw_map
from eigenwalker.exports.factor_tables import factor_tables
from eigenwalker.exports.figures import MEDIA_TYPES, render_figure
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import CONDITIONS, Condition
from eigenwalker.sessions.stimuli import shown
from eigenwalker.sets.store import load_set
from eigenwalker.traits.factors import MAX_FACTORS, FactorOptions, TraitFactors, trait_factors
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool, open_pool
from eigenwalker.validation import refusing_invalid
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.downloads import TABLE_TYPES, file_name, table_response
from eigenwalker.web.factor_view import FactorsReply, factor_view
from eigenwalker.web.filters import FiltersDep, filter_form
from eigenwalker.web.pages import page
from eigenwalker.web.replies import attachment, json_reply, sends
from eigenwalker.web.schemas import ClipReply
from eigenwalker.web.worker import in_worker

router = APIRouter(tags=["research"])

API = "/api/v1/research/factors"
MapAxis = Annotated[int, Query(ge=1, description="A factor's number, for the map.")]


class _AmongOthers(FactorOptions):
    model_config = ConfigDict(extra="ignore")


async def _options(options: Annotated[_AmongOthers, Query()]) -> FactorOptions:
    return options


@dataclass(frozen=True)
class FactorRequest:
    researcher: ResearcherDep
    database: Db
    filters: FiltersDep
    options: Annotated[FactorOptions, Depends(_options)]


def _analysed(asked: Annotated[FactorRequest, Depends()]) -> TraitFactors:
    with open_pool(asked.database, asked.researcher.id, asked.filters) as pool:
        return trait_factors(pool, asked.options)


Analysed = Annotated[TraitFactors, Depends(_analysed)]


@router.get("/research/factors", include_in_schema=False)
def factors_page(request: Request, asked: Annotated[FactorRequest, Depends()]) -> Response:
    view: dict[str, Any] | None = None
    obstacle = None
    with open_pool(asked.database, asked.researcher.id, asked.filters) as pool:
        form = filter_form(pool)
        try:
            view = factor_view(trait_factors(pool, asked.options))
        except (ConflictError, InvalidInputError) as error:
            obstacle = str(error)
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
        api=API,
    )


@router.get(API, response_model=FactorsReply)
def factors(found: Analysed) -> Response:
    """Factors of the walker × trait matrix of adjusted means. 409 says what is missing."""
    return json_reply(found.to_json())


@router.get(API + "/figures/{figure}", **sends(MEDIA_TYPES.values()))
async def factor_figure(
    found: Analysed,
    figure: Literal["scree", "loadings", "correlations", "map"],
    format: Literal["svg", "png", "pdf"] = "svg",
    across: MapAxis = 1,
    up: MapAxis = 2,
) -> Response:
    draw = partial(draw_map, across=across, up=up) if figure == "map" else FACTOR_FIGURES[figure]
    job = partial(
        render_figure, partial(draw, found.labelled), format, simulated=found.simulated, caption=found.caption
    )
    headers = attachment(file_name(figure, format, found.simulated))
    return Response(await in_worker(job), headers=headers, media_type=MEDIA_TYPES[format])


@router.get(API + "/tables/{table}", **sends(TABLE_TYPES))
def factor_table(
    found: Analysed, table: Literal["loadings", "scores", "correlations"], format: str = "csv"
) -> Response:
    return table_response(factor_tables(found)[table], format)


@router.get(API + "/walker", response_model=ClipReply)
def walker_on_map(
    researcher: ResearcherDep, database: Db, set: str, walker: str, condition: Condition = "full"
) -> Response:
    """One walker of any set that the researcher's ratings are about."""
    with refusing_invalid(), database.read() as connection:
        pool = Pool(connection, researcher.id).filtered(Filters(set=set))
        walker_set = load_set(connection, pool.set_id or "")
    return json_reply(Clip.of(shown(walker_set, condition)[walker_set.index(walker)]).to_json())
