"""Starting, resuming and deleting a session."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection, Row

from eigenwalker.db.database import Database
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.clip import Clip
from eigenwalker.sessions.answers import session_ratings
from eigenwalker.sessions.stimuli import differs_by_session, shown_in
from eigenwalker.sessions.store import NewSession, Session, delete_session, insert_sessions, own_session
from eigenwalker.sessions.visit import plan_visit
from eigenwalker.sets.store import visitor_set
from eigenwalker.studies.completion import Completion, complete, enrolment_of
from eigenwalker.studies.joining import Start, join_studies
from eigenwalker.web.context import Db, SiteDep, Token
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import json_reply
from eigenwalker.web.schemas import ClipReply, NewSessionReply, SessionReply
from eigenwalker.web.session_view import present_task
from eigenwalker.web.work import STARTS, in_turn

router = APIRouter(prefix="/api/v1/sessions", tags=["sessions"])


def _clips_path(session: Session) -> str:
    if session.set_is_published and not differs_by_session(session.condition):
        set_id = session.walker_set.digest
        return f"/api/v1/sets/{set_id}/walkers/{{walker}}/frames?condition={session.condition}"
    return f"/api/v1/sessions/{session.public_id}/walkers/{{walker}}/frames"


def _study(connection: Connection, session: Session) -> dict[str, Any] | None:
    if session.study_id is None:
        return None
    code, title, recruitment = enrolment_of(connection, session)
    return {"code": code, "title": title, "participant": recruitment.participant}


def _present(connection: Connection, session: Session, ratings: Sequence[Row[Any]]) -> dict[str, Any]:
    return present_task(session.design, session.walker_set, session.scales, session.trials) | {
        "id": session.public_id,
        "study": _study(connection, session),
        "condition": session.condition,
        "consent": session.consent,
        "expires_at": session.expires_at,
        "clips": _clips_path(session),
        "ratings": [
            {"trial": row.trial, "value": row.value, "response_ms": row.response_ms} for row in ratings
        ],
    }


def _plan(database: Database, start: Start) -> NewSession:
    with database.read() as connection:
        return plan_visit(visitor_set(connection), start.scale(), start)


def _started(database: Database, new: NewSession) -> Response:
    with database.read() as connection:
        session = own_session(connection, new.public_id, new.token)
        return json_reply(_present(connection, session, []) | {"token": new.token}, 201)


@router.post(
    "",
    status_code=201,
    response_model=NewSessionReply,
    # A session may have thousands of trials to plan, and ratings wait for each batch of sessions.
    dependencies=[rate_limit("new sessions", "6000/minute"), in_turn(STARTS)],
)
async def start_session(site: SiteDep, start: Start) -> Response:
    """Joins a study, or starts a visit on a scale of the caller's own."""
    if start.study is None:
        new = await run_in_threadpool(_plan, site.database, start)
        await site.writer.submit(insert_sessions, new)
    else:
        new = await site.writer.submit(join_studies, start)
    return await run_in_threadpool(_started, site.database, new)


@router.get("/{session_id}", response_model=SessionReply)
def get_session(database: Db, token: Token, session_id: str) -> Response:
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        return json_reply(_present(connection, session, session_ratings(connection, session.id)))


@router.delete("/{session_id}", status_code=204)
def erase_session(database: Db, token: Token, session_id: str) -> None:
    """Deletes the session and all of its ratings."""
    delete_session(database, session_id, token)


@router.get("/{session_id}/completion")
def session_completion(database: Db, token: Token, session_id: str) -> Completion:
    """A study's completion code, redirect and score; 409 until every trial has its rating."""
    with database.read() as connection:
        return complete(connection, own_session(connection, session_id, token))


@router.get("/{session_id}/walkers/{walker_id:path}/frames", response_model=ClipReply)
def session_walker_frames(database: Db, token: Token, session_id: str, walker_id: str) -> Response:
    """A walker of this session's trials, as the session shows it."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
    walker = session.walker_set.index(walker_id)
    if all(trial.walker != walker for trial in session.trials):
        raise NotFoundError(f"This session has no trial with walker {walker_id!r}.", field="walker")
    return json_reply(Clip.of(shown_in(session)[walker]).to_json())
