"""Stimuli as downloads. They are drawn one at a time in a separate process that yields to the server."""

from collections.abc import Callable, Sequence
from functools import partial

from anyio import CapacityLimiter, to_process
from anyio.lowlevel import RunVar
from fastapi import Response

from eigenwalker.errors import UnavailableError
from eigenwalker.exports.animation.batch import batch_zip
from eigenwalker.exports.animation.order import Item, Order
from eigenwalker.exports.animation.render import Film, at_low_priority, check_work
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import attachment

LIMITS = {"pixels": 2e9, "positions": 5e5, "frames": 6000}
MAX_STIMULI = 50
MAX_WAITING = 32
MEDIA_TYPES = {
    "gif": "image/gif",
    "mp4": "video/mp4",
    "zip": "application/zip",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "c3d": "application/octet-stream",
}
RENDER_LIMIT = rate_limit("renders", "300/minute")

_turn: RunVar[CapacityLimiter] = RunVar("render_turn")


async def download(film: Film, name: str) -> Response:
    """One film as a file. `name`, without an extension, may be a user's text. Routes add `RENDER_LIMIT`."""
    check_work([film], **LIMITS)
    return await _reply(film.content, name, "zip" if film.format == "png" else film.format)


async def download_batch(order: Order, items: Sequence[Item]) -> Response:
    check_work([item.film for item in items], **LIMITS)
    return await _reply(partial(batch_zip, order, items), "stimuli", "zip")


async def _reply(draw: Callable[[], bytes], name: str, extension: str) -> Response:
    turn = _turn.get(None) or CapacityLimiter(1)
    _turn.set(turn)
    if turn.statistics().tasks_waiting >= MAX_WAITING:
        raise UnavailableError("Many stimuli are waiting to be drawn; please try again in a moment.")
    async with turn:
        content = await to_process.run_sync(at_low_priority, draw, cancellable=True)
    return Response(content, headers=attachment(f"{name}.{extension}"), media_type=MEDIA_TYPES[extension])
