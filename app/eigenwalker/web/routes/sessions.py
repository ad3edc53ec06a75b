"""Starting, resuming and deleting a session."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Row

from eigenwalker.db.database import Database
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.clip import Clip
from eigenwalker.rating.design import MIN_WALKERS
from eigenwalker.rating.rater import Rater
from eigenwalker.rating.ratings import session_ratings
from eigenwalker.rating.scale import Scale
from eigenwalker.rating.sessions import NewSession, Session, delete_session, insert_sessions, own_session
from eigenwalker.rating.stimuli import differs_by_session, shown_in
from eigenwalker.rating.visit import plan_visit
from eigenwalker.sets.store import visitor_set
from eigenwalker.text import Label
from eigenwalker.validation import refusing_invalid
from eigenwalker.web.context import Db, SiteDep, Token
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import json_reply
from eigenwalker.web.schemas import ClipReply, NewSessionReply, SessionReply

router = APIRouter(prefix="/api/v1/sessions", tags=["sessions"])


class StartRequest(Rater):
    attribute: Label | None = None
    low_label: Label | None = None
    high_label: Label | None = None

    def scale(self) -> Scale:
        with refusing_invalid():
            return Scale(**self.model_dump(include=set(Scale.model_fields), exclude_none=True))


def _clips_path(session: Session) -> str:
    if session.set_is_published and not differs_by_session(session.condition):
        set_id = session.walker_set.digest
        return f"/api/v1/sets/{set_id}/walkers/{{walker}}/frames?condition={session.condition}"
    return f"/api/v1/sessions/{session.public_id}/walkers/{{walker}}/frames"


def _present(session: Session, ratings: Sequence[Row[Any]]) -> dict[str, Any]:
    scales = [scale.model_dump() for scale in session.scales]
    ids = session.walker_set.ids
    return {
        "id": session.public_id,
        **(scales[0] if scales else dict.fromkeys(Scale.model_fields)),
        "scales": scales,
        "steps": session.design.steps,
        "display_s": session.design.display_s,
        "min_walkers": MIN_WALKERS,
        "consent": session.consent,
        "expires_at": session.expires_at,
        "clips": _clips_path(session),
        "trials": [
            {"walker": ids[walker], "view": view, "scale": scale, "practice": practice}
            for walker, view, scale, practice in session.trials
        ],
        "ratings": [
            {"trial": row.trial, "value": row.value, "response_ms": row.response_ms} for row in ratings
        ],
    }


def _plan(database: Database, start: StartRequest) -> NewSession:
    with database.read() as connection:
        return plan_visit(visitor_set(connection), start.scale(), start)


def _started(database: Database, new: NewSession) -> Response:
    with database.read() as connection:
        session = own_session(connection, new.public_id, new.token)
    return json_reply(_present(session, []) | {"token": new.token}, 201)


@router.post(
    "",
    status_code=201,
    response_model=NewSessionReply,
    dependencies=[rate_limit("new sessions", "6000/minute")],
)
async def start_session(site: SiteDep, start: StartRequest) -> Response:
    """Starts a visit on a scale of the caller's own."""
    new = await run_in_threadpool(_plan, site.database, start)
    await site.writer.submit(insert_sessions, new)
    return await run_in_threadpool(_started, site.database, new)


@router.get("/{session_id}", response_model=SessionReply)
def get_session(database: Db, token: Token, session_id: str) -> Response:
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        return json_reply(_present(session, session_ratings(connection, session.id)))


@router.delete("/{session_id}", status_code=204)
def erase_session(database: Db, token: Token, session_id: str) -> None:
    """Deletes the session and all of its ratings."""
    delete_session(database, session_id, token)


@router.get("/{session_id}/walkers/{walker_id:path}/frames", response_model=ClipReply)
def session_walker_frames(database: Db, token: Token, session_id: str, walker_id: str) -> Response:
    """A walker of this session's trials, as the session shows it."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
    walker = session.walker_set.index(walker_id)
    if all(trial.walker != walker for trial in session.trials):
        raise NotFoundError(f"This session has no trial with walker {walker_id!r}.", field="walker")
    return json_reply(Clip.of(shown_in(session)[walker]).to_json())
