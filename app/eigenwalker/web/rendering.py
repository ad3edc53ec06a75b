"""Stimuli as downloads."""

from collections.abc import Callable, Sequence
from functools import partial

from fastapi import Request, Response

from eigenwalker.jobs import write_bytes
from eigenwalker.render.batch import batch_zip
from eigenwalker.render.order import BatchItem, Order
from eigenwalker.render.render import Film, check_work
from eigenwalker.web.downloads import file_response
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.work import LONG_RENDERS, QUICK_RENDERS, run_job

SITE_LIMITS = {"pixels": 1.2e9, "positions": 5e5, "frames": 6000}
# Renders within this share of every limit take a second or two at most, and never wait behind longer ones.
QUICK_SHARE = 0.15
MAX_ORDERED = 50
STIMULUS_TYPES = {
    "gif": "image/gif",
    "mp4": "video/mp4",
    "zip": "application/zip",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "c3d": "application/octet-stream",
}
RENDER_LIMIT = rate_limit("renders", "300/minute")


async def download(request: Request, film: Film, name: str) -> Response:
    """One film as a file. `name`, without an extension, may be a user's text. Routes add `RENDER_LIMIT`."""
    return await _reply(request, [film], film.content, name, "zip" if film.format == "png" else film.format)


async def download_batch(
    request: Request, order: Order, items: Sequence[BatchItem], name: str = "stimuli"
) -> Response:
    return await _reply(request, [item.film for item in items], partial(batch_zip, order, items), name, "zip")


async def _reply(
    request: Request, films: Sequence[Film], draw: Callable[[], bytes], name: str, extension: str
) -> Response:
    lane = QUICK_RENDERS if check_work(films, **SITE_LIMITS) <= QUICK_SHARE else LONG_RENDERS
    file = await run_job(request, partial(write_bytes, draw), lane)
    return file_response(file, f"{name}.{extension}", STIMULUS_TYPES[extension])
