"""The blind check. Its choices are answers like any other, and pages also send them through the outbox."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError
from eigenwalker.gait.blind_check import MAX_PAIRS, Side, State
from eigenwalker.i18n import _
from eigenwalker.sessions.saving import Answer, AnswerChange, Timing
from eigenwalker.sessions.store import Session, own_session
from eigenwalker.tasks.check.pairs import begin, show_pair
from eigenwalker.tasks.check.standing import CHECK, begun, read_standing
from eigenwalker.tasks.registry import apply_changes
from eigenwalker.web.context import Db, SiteDep, Token
from eigenwalker.web.replies import json_reply
from eigenwalker.web.routes.axis import AXIS_LIMIT
from eigenwalker.web.schemas import ClipReply, IsPacked
from eigenwalker.web.work import AXES, in_thread

router = APIRouter(prefix="/api/v1/sessions/{session_id}/check", tags=["axes"])


class PairChoice(Timing):
    choice: Side = Field(description="The walker that is nearer the high label.")


class PairReply(BaseModel):
    number: int = Field(description="From 0.")
    view: int
    left: ClipReply
    right: ClipReply


class CheckReply(BaseModel):
    state: State
    answered: int
    hits: int = Field(description="Choices that the axis predicted. Do not show them before the end.")
    blind: bool = Field(description="False if any route gave the axis out before the last choice.")
    pair: PairReply | None = Field(description="While the check is open.")


def _session(database: Database, session_id: str, token: str | None) -> Session:
    with database.read() as connection:
        return own_session(connection, session_id, token)


def _reply(database: Database, session_id: str, token: str | None, packed: bool) -> Response:
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        standing, pair = read_standing(connection, session), None
    if standing and standing.state == "open":
        view, clips = show_pair(session, standing.answered)
        left, right = (clip.packed() if packed else clip.to_json() for clip in clips)
        pair = {"number": standing.answered, "view": view, "left": left, "right": right}
    return json_reply(vars(standing) | {"pair": pair})


@router.post("", response_model=CheckReply, dependencies=[AXIS_LIMIT])
async def start_check(
    request: Request, database: Db, token: Token, session_id: str, packed: IsPacked = False
) -> Response:
    """Starts the session's one check, or resumes it. 409 where there is no axis."""
    if not begun(session := await run_in_threadpool(_session, database, session_id, token)):
        await in_thread(request, partial(begin, database, session), AXES)
    return await run_in_threadpool(_reply, database, session_id, token, packed)


@router.put("/{number}", response_model=CheckReply)
async def choose(
    site: SiteDep,
    token: Token,
    session_id: str,
    number: Annotated[int, Path(ge=0, lt=MAX_PAIRS)],
    given: PairChoice,
    packed: IsPacked = False,
) -> Response:
    """Answers once the choice is on disk. Sending it again is harmless; another choice is refused."""
    if not begun(await run_in_threadpool(_session, site.database, session_id, token)):
        raise ConflictError(_("This pair is not the one that is being asked."), field="number")
    answer = Answer(value=given.choice, **given.model_dump(exclude={"choice"}))
    await site.writer.submit(apply_changes, AnswerChange(session_id, token, number, answer, CHECK))
    return await run_in_threadpool(_reply, site.database, session_id, token, packed)
