"""Walkers that anyone may see, from any origin."""

from functools import lru_cache

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from eigenwalker.db.database import Database
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.stimuli import shown
from eigenwalker.sets.store import load_published_set
from eigenwalker.web.context import site_of
from eigenwalker.web.replies import FOR_EVER, Prepared, to_json
from eigenwalker.web.schemas import ClipReply, IsPacked, WalkersReply

router = APIRouter(prefix="/api/v1", tags=["walkers"])

# These addresses do not name a set, and a release may rebuild the built-in one.
FOR_AN_HOUR = "public, max-age=3600"


@lru_cache(maxsize=4)
def _listing(walker_set: WalkerSet) -> Prepared:
    walkers = [
        {"id": each.id, "source": each.source, "speed_m_s": each.speed_m_s, "coefficients": each.coefficients}
        for each in walker_set.walkers
    ]
    return Prepared.of(to_json({"set": walker_set.digest, "walkers": walkers}))


@lru_cache(maxsize=1200)
def _clip(walker_set: WalkerSet, walker_id: str, condition: Condition, packed: bool = False) -> Prepared:
    clip = Clip.of(shown(walker_set, condition)[walker_set.index(walker_id)])
    return Prepared.of(to_json(clip.packed() if packed else clip.to_json()))


def _published(database: Database, set_id: str) -> WalkerSet:
    with database.read() as connection:
        return load_published_set(connection, set_id)


@router.get("/walkers", response_model=WalkersReply)
async def list_walkers(request: Request) -> Response:
    """The built-in set."""
    return _listing(built_in()).reply(request, FOR_AN_HOUR)


@router.get("/walkers/{walker_id}/frames", response_model=ClipReply)
async def walker_frames(request: Request, walker_id: str) -> Response:
    """A built-in walker's clip."""
    return _clip(built_in(), walker_id, "full").reply(request, FOR_AN_HOUR)


@router.get("/sets/{set_id}/walkers/{walker_id:path}/frames", response_model=ClipReply)
async def set_walker_frames(
    request: Request, set_id: str, walker_id: str, condition: Condition = "full", packed: IsPacked = False
) -> Response:
    """The clip of a walker in a published set. A set never changes, so the reply can be kept for ever."""
    database = site_of(request).database
    if set_id == built_in().digest:
        walker_set = built_in()
    elif database.is_sqlite:
        # Its readers never wait, and a thread would cost several times this one lookup.
        walker_set = _published(database, set_id)
    else:
        walker_set = await run_in_threadpool(_published, database, set_id)
    return _clip(walker_set, walker_id, condition, packed).reply(request, FOR_EVER)
