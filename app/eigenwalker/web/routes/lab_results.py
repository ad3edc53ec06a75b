"""A form study's results, for its researchers. The analyses run in the worker process."""

import io
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.exports.figures import MEDIA_TYPES
from eigenwalker.exports.lab import export
from eigenwalker.exports.lab_dashboard import dashboard
from eigenwalker.exports.lab_images import Threshold
from eigenwalker.lab.study import answers_version, on_study
from eigenwalker.web.context import Db
from eigenwalker.web.downloads import TABLE_TYPES, file_name, file_response
from eigenwalker.web.pages import page
from eigenwalker.web.replies import sends
from eigenwalker.web.study_access import StudyDep
from eigenwalker.web.work import compute

router = APIRouter(tags=["form lab"])


@router.get("/research/studies/{code}/lab", include_in_schema=False)
async def lab_results(
    request: Request, database: Db, study: StudyDep, threshold: Threshold = "uncorrected", seen: str = ""
) -> Response:
    """The dashboard's results as markup, or 204 if they are still those of the version `seen`."""
    version = f"{await run_in_threadpool(answers_version, database, study)}-{threshold}"
    headers = {"Results-Version": version, "Cache-Control": "no-store"}
    if version == seen:
        return Response(status_code=204, headers=headers)
    work = partial(dashboard, threshold=threshold)
    lab = await compute(request, partial(on_study, database, study, work))
    reply = page(request, "lab/results.html", lab=lab, code=study.code, threshold=threshold)
    reply.headers.update(headers)
    return reply


@router.get(
    "/api/v1/research/studies/{code}/lab/{name}", **sends([*TABLE_TYPES, *MEDIA_TYPES.values(), "image/gif"])
)
async def lab_export(
    request: Request,
    database: Db,
    study: StudyDep,
    name: str,
    format: str = "csv",
    threshold: Threshold = "uncorrected",
) -> Response:
    """A table or a figure of a form study.

    Tables, in any table format: trials, participants, images, correlation, conditions, anova and codebook.
    Figures, as svg, png or pdf: staircases, images and conditions. The images also come as an animated gif.
    """
    work = partial(export, name=name, format=format, threshold=threshold)
    made = await compute(request, partial(on_study, database, study, work))
    saved_as = file_name(f"{study.code}-{name}", made.extension, made.simulated)
    return file_response(io.BytesIO(made.content), saved_as, made.media_type)
