"""Uploading a zip of recordings. The zip is the request's whole body."""

import shutil
import tempfile
from contextlib import ExitStack
from typing import IO, Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.errors import TooLargeError
from eigenwalker.mocap import Options
from eigenwalker.sets.archive import GIGABYTE, MAX_ZIP_BYTES
from eigenwalker.sets.building import Recipe
from eigenwalker.sets.supervision import start_build
from eigenwalker.sets.uploads import (
    check_new_upload,
    delete_upload,
    list_uploads,
    uploads_folder,
)
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.guard import lift_body_limit
from eigenwalker.web.replies import json_reply

PIECE_BYTES = 1 << 20
Offsets = Literal["auto", "keep", "remove"]
REMOVE_OFFSETS: dict[Offsets, bool | None] = {"auto": None, "keep": False, "remove": True}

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
    extend: bool = False,
    offsets: Offsets = "auto",
    units: Literal["mm", "cm", "m", "in"] | None = None,
    rate: Annotated[float | None, Query(gt=0, allow_inf_nan=False)] = None,
) -> Response:
    folder = uploads_folder(site.settings)
    with ExitStack() as unless_started:
        # The file has no name, so not even a crash leaves it behind.
        file = unless_started.enter_context(tempfile.TemporaryFile(dir=folder))
        await _receive(request, file, shutil.disk_usage(folder).free)
        recipe, options = Recipe(extend, REMOVE_OFFSETS[offsets]), Options(units, rate)
        started = await run_in_threadpool(
            start_build, site.database, site.settings, researcher.id, name, file, recipe, options
        )
        unless_started.pop_all()
    return json_reply(started, 202)


@router.delete("/{upload_id}", status_code=204)
def delete(database: Db, researcher: ResearcherDep, upload_id: str) -> None:
    delete_upload(database, researcher.id, upload_id)
