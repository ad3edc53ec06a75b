"""Stimuli from the published sets, as files."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from eigenwalker.db.database import Database
from eigenwalker.render.order import BatchItem, Order, plan
from eigenwalker.web.context import Db
from eigenwalker.web.explorer_data import offer
from eigenwalker.web.rendering import MAX_ORDERED, RENDER_LIMIT, STIMULUS_TYPES, download, download_batch
from eigenwalker.web.replies import sends
from eigenwalker.web.work import BROWSING, in_thread

router = APIRouter(prefix="/api/v1", tags=["stimuli"])


class SetOrder(Order):
    set: str | None = Field(None, description="A published set's id. Default: the set that visitors rate.")


def _plan(database: Database, order: SetOrder) -> list[BatchItem]:
    return plan(order, offer(database, order.set).sources(order.axes, order.method), MAX_ORDERED)


@router.get("/render", dependencies=[RENDER_LIMIT], **sends(STIMULUS_TYPES.values()))
async def render(request: Request, order: Annotated[SetOrder, Query()], database: Db) -> Response:
    """A walker, a place on an axis or a sweep. Repeated parameters give a zip with a conditions table."""
    items = await in_thread(request, partial(_plan, database, order), BROWSING)
    if len(items) == 1:
        return await download(request, items[0].film, order.axis or items[0].walker)
    # The drawing process then needs to import no route.
    return await download_batch(request, Order.model_validate(order.model_dump(exclude={"set"})), items)
