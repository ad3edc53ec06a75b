"""Stimuli as downloads."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from fastapi import Request, Response

from eigenwalker.render.batch import batch_zip
from eigenwalker.render.order import Item, Order
from eigenwalker.render.render import Film, check_work
from eigenwalker.web.downloads import file_response, open_temporary
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.worker import Turns, in_worker, save_result, while_wanted

LIMITS = {"pixels": 1.2e9, "positions": 5e5, "frames": 6000}
MAX_STIMULI = 50
MEDIA_TYPES = {
    "gif": "image/gif",
    "mp4": "video/mp4",
    "zip": "application/zip",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "c3d": "application/octet-stream",
}
RENDER_LIMIT = rate_limit("renders", "300/minute")
# Anyone may fill this queue, so researchers' figures do not wait in it.
_renders = Turns("renders")


async def download(request: Request, film: Film, name: str) -> Response:
    """One film as a file. `name`, without an extension, may be a user's text. Routes add `RENDER_LIMIT`."""
    check_work([film], **LIMITS)
    return await _reply(request, film.content, name, "zip" if film.format == "png" else film.format)


async def download_batch(request: Request, order: Order, items: Sequence[Item]) -> Response:
    check_work([item.film for item in items], **LIMITS)
    return await _reply(request, partial(batch_zip, order, items), "stimuli", "zip")


async def _reply(request: Request, draw: Callable[[], bytes], name: str, extension: str) -> Response:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job = partial(save_result, draw, path := Path(scratch, "render"))
        await while_wanted(request, in_worker(job, _renders))
        return file_response(open_temporary(path), f"{name}.{extension}", MEDIA_TYPES[extension])
