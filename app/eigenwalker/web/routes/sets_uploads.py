"""Uploading a zip of recordings, and reviewing it. The zip is the request's whole body."""

import shutil
import tempfile
from contextlib import ExitStack
from functools import partial
from typing import IO, Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.errors import TooLargeError
from eigenwalker.sets.archive import GIGABYTE, MAX_ZIP_BYTES
from eigenwalker.sets.review import GROUPINGS
from eigenwalker.sets.staging import Correction, Staged, UploadOrder, Wishes, awaiting_review
from eigenwalker.sets.supervision import accept_review, start_build
from eigenwalker.sets.uploads import (
    REVIEW_HOURS,
    Upload,
    check_new_upload,
    delete_upload,
    list_uploads,
    uploads_folder,
)
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.guard import lift_body_limit
from eigenwalker.web.pages import page
from eigenwalker.web.replies import json_reply
from eigenwalker.web.work import compute

PIECE_BYTES = 1 << 20

router = APIRouter(prefix="/research/set-uploads", include_in_schema=False)


def _free_name(database: Db, researcher: ResearcherDep, name: str) -> str:
    with database.read() as connection:
        return check_new_upload(connection, researcher.id, name)


FreeName = Annotated[str, Depends(_free_name)]


def _check_size(size: int, free: int) -> None:
    if size > MAX_ZIP_BYTES:
        raise TooLargeError(f"A zip may hold at most {MAX_ZIP_BYTES / GIGABYTE:g} GB.", field="file")
    # The database may be on the same disk.
    if 2 * size > free:
        raise TooLargeError("The server has too little free disk space for this zip.", field="file")


async def _receive(request: Request, file: IO[bytes], free: int) -> None:
    _check_size(int(request.headers.get("content-length", 0)), free)
    lift_body_limit(request.scope)
    piece = bytearray()
    async for chunk in request.stream():
        piece += chunk
        if len(piece) >= PIECE_BYTES or not chunk:
            _check_size(file.tell() + len(piece), free)
            await run_in_threadpool(file.write, piece)
            piece.clear()


@router.get("")
def uploads(database: Db, researcher: ResearcherDep) -> Response:
    with database.read() as connection:
        return json_reply({"uploads": list_uploads(connection, researcher.id)})


@router.get("/check", status_code=204)
def check(name: FreeName) -> None:
    """Lets a page ask before it sends: a browser shows no refusal until it has sent everything."""


@router.post("")
async def upload(
    request: Request,
    site: SiteDep,
    researcher: ResearcherDep,
    name: FreeName,
    asked: Annotated[Wishes, Query()],
) -> Response:
    folder = uploads_folder(site.settings)
    with ExitStack() as unless_started:
        # The file has no name, so not even a crash leaves it behind.
        file = unless_started.enter_context(tempfile.TemporaryFile(dir=folder))
        await _receive(request, file, shutil.disk_usage(folder).free)
        order = UploadOrder.model_validate(asked.model_dump())
        started = await run_in_threadpool(
            start_build, site.database, site.settings, researcher.id, name, file, order
        )
        unless_started.pop_all()
    return json_reply(started, 202)


@router.delete("/{upload_id}", status_code=204)
def delete(site: SiteDep, researcher: ResearcherDep, upload_id: str) -> None:
    delete_upload(site.database, site.settings, researcher.id, upload_id)


def _in_review(site: SiteDep, researcher: ResearcherDep, upload_id: str) -> tuple[Upload, Staged]:
    with site.database.read() as connection:
        return awaiting_review(connection, site.settings, researcher.id, upload_id)


InReview = Annotated[tuple[Upload, Staged], Depends(_in_review)]


@router.get("/{upload_id}/review")
async def review_page(request: Request, researcher: ResearcherDep, in_review: InReview) -> Response:
    upload, staged = in_review
    order = staged.order
    review = await compute(request, partial(staged.review, order))
    draw = partial(page, request, "sets/review.html", researcher=researcher, upload=upload, order=order)
    return await run_in_threadpool(draw, review=review, groupings=GROUPINGS, hours=REVIEW_HOURS)


@router.patch("/{upload_id}/review", status_code=204)
async def correct(request: Request, in_review: InReview, correction: Correction) -> None:
    await compute(request, partial(in_review[1].correct, correction))


@router.post("/{upload_id}/build", status_code=202)
def build(site: SiteDep, researcher: ResearcherDep, upload_id: str, revision: str) -> None:
    accept_review(site.database, site.settings, researcher.id, upload_id, revision)
