"""The results of a study's own task, for its researchers. The analyses run as jobs."""

import io
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.db.database import Database
from eigenwalker.errors import NotFoundError
from eigenwalker.exports.study_results import result_file
from eigenwalker.render.figures import MEDIA_TYPES
from eigenwalker.studies.store import Study
from eigenwalker.tasks.form.images import Threshold
from eigenwalker.tasks.registry import task_of
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.downloads import TABLE_TYPES, file_name, file_response
from eigenwalker.web.pages import page
from eigenwalker.web.replies import sends
from eigenwalker.web.study_access import StudyDep
from eigenwalker.web.work import compute

router = APIRouter(tags=["studies"])

STUDY_API = "/api/v1/research/studies/{code}"
_ANY_FILE = sends([*TABLE_TYPES, *MEDIA_TYPES.values(), "image/gif"])


def _version(database: Database, study: Study) -> str:
    with database.read() as connection:
        return study.cohort(connection).version


def _analysis(database: Database, study: Study, **options: Any) -> object:
    with database.snapshot() as connection:
        return task_of(study.design).analysis(study.cohort(connection), options)


@router.get("/research/studies/{code}/results", include_in_schema=False)
async def results_markup(
    request: Request, database: Db, study: StudyDep, threshold: Threshold = "uncorrected", seen: str = ""
) -> Response:
    """The dashboard's analysis as markup, or 204 if it is still that of the version `seen`."""
    version = f"{await run_in_threadpool(_version, database, study)}-{threshold}"
    headers = {"Results-Version": version, "Cache-Control": "no-store"}
    if version == seen:
        return Response(status_code=204, headers=headers)
    results = await compute(request, partial(_analysis, database, study, threshold=threshold))
    if results is None:
        raise NotFoundError("This study's task has no analysis of its own.")
    template = f"tasks/{study.design.task}/results.html"
    reply = page(request, template, results=results, code=study.code, threshold=threshold)
    reply.headers.update(headers)
    return reply


@router.get(STUDY_API + "/results/{name}", **_ANY_FILE)
@router.get(STUDY_API + "/lab/{name}", **_ANY_FILE)
async def result_download(
    request: Request,
    site: SiteDep,
    study: StudyDep,
    name: str,
    format: str = "csv",
    threshold: Threshold = "uncorrected",
) -> Response:
    """One of the task's own tables, in any table format, or of its figures, as svg, png, pdf or gif."""
    made = await compute(
        request, partial(result_file, site.database, study, name, format, threshold=threshold)
    )
    saved_as = file_name(f"{study.code}-{name}", made.extension, site.simulated)
    return file_response(io.BytesIO(made.content), saved_as, made.media_type)


@router.get(STUDY_API + "/errors.{format}", **sends(MEDIA_TYPES.values()))
async def sex_error_figure(request: Request, site: SiteDep, study: StudyDep, format: str) -> Response:
    """A sex judgement's errors, of people and of the classifier, as SVG, PNG or PDF."""
    return await result_download(request, site, study, "errors", format)
