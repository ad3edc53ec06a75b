"""Stimuli as downloads."""

from collections.abc import Callable, Sequence
from functools import partial

from fastapi import Response

from eigenwalker.exports.animation.batch import batch_zip
from eigenwalker.exports.animation.order import Item, Order
from eigenwalker.exports.animation.render import Film, check_work
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import attachment
from eigenwalker.web.worker import in_worker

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


async def download(film: Film, name: str) -> Response:
    """One film as a file. `name`, without an extension, may be a user's text. Routes add `RENDER_LIMIT`."""
    check_work([film], **LIMITS)
    return await _reply(film.content, name, "zip" if film.format == "png" else film.format)


async def download_batch(order: Order, items: Sequence[Item]) -> Response:
    check_work([item.film for item in items], **LIMITS)
    return await _reply(partial(batch_zip, order, items), "stimuli", "zip")


async def _reply(draw: Callable[[], bytes], name: str, extension: str) -> Response:
    content = await in_worker(draw)
    return Response(content, headers=attachment(f"{name}.{extension}"), media_type=MEDIA_TYPES[extension])
