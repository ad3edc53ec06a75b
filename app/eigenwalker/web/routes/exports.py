"""Researchers' exports."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from eigenwalker.exports.formats import FORMATS
from eigenwalker.exports.pooled.export import CODEBOOK, DATASET, TABLES, Export
from eigenwalker.exports.pooled.sessions import count_sessions
from eigenwalker.exports.study_results import other_answers
from eigenwalker.gait.axis import DEFAULT_METHOD
from eigenwalker.traits.pool import open_pool
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.atlas_requests import AxisMethod
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.downloads import TABLE_TYPES, file_name, file_response
from eigenwalker.web.filters import FilteredRoute, FiltersDep, filter_form
from eigenwalker.web.pages import absolute_url, page
from eigenwalker.web.replies import sends
from eigenwalker.web.work import EXPORTS, run_job

router = APIRouter(tags=["research"], route_class=FilteredRoute)

EXPORTS_API = "/api/v1/research/exports"


@router.get("/research/exports", include_in_schema=False)
def exports_page(request: Request, researcher: ResearcherDep, database: Db, filters: FiltersDep) -> Response:
    with open_pool(database, researcher.id, filters) as pool:
        n_sessions, n_ratings = count_sessions(pool)
        return page(
            request,
            "research/exports.html",
            form=filter_form(pool),
            is_study=bool(pool.study_ids),
            n_sessions=n_sessions,
            n_ratings=n_ratings,
            others=other_answers(pool),
            tables=TABLES,
            formats=FORMATS,
            api=EXPORTS_API,
            example_url=absolute_url(request, f"{EXPORTS_API}/ratings{filters.query()}"),
        )


@router.get(EXPORTS_API + "/{table}", **sends(TABLE_TYPES))
async def download_export(
    request: Request,
    researcher: ResearcherDep,
    site: SiteDep,
    filters: FiltersDep,
    table: Annotated[str, Path(description=f"One of {', '.join([*TABLES, CODEBOOK, DATASET])}.")],
    format: Annotated[str | None, Query(description=f"One of {', '.join(FORMATS)}; csv by default.")] = None,
    identifiers: Annotated[bool, Query(description="Add a study's recruitment identifiers.")] = False,
    practice: Annotated[bool, Query(description="Add practice trials to the ratings.")] = False,
    method: AxisMethod = DEFAULT_METHOD,
) -> Response:
    """The consenting sessions of the common pool, or of one `study`. The `dataset` is a zip of everything."""
    format = format or ("zip" if table == DATASET else "csv")
    export = Export(table, format, filters, researcher.id, identifiers, practice, method)
    file = await run_job(request, partial(export.write, site.database), EXPORTS)
    chosen = export.file_format
    return file_response(file, file_name(table, chosen.extension, site.simulated), chosen.media_type)
