"""Starting, resuming and deleting a session."""

from functools import partial
from typing import Any

import numpy as np
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection

from eigenwalker.arrays import Floats
from eigenwalker.db.database import Database
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import Condition
from eigenwalker.sessions.answers import part_answers, part_values, value_of
from eigenwalker.sessions.calibration import Calibration, calibrate
from eigenwalker.sessions.stimuli import differs_by_session, shown_in
from eigenwalker.sessions.store import NewSession, Session, insert_sessions, own_session
from eigenwalker.sessions.variants import worded_text
from eigenwalker.studies.completion import Completion, claim_redirect, complete, enrolment_of
from eigenwalker.studies.joining import join_studies
from eigenwalker.studies.participants import delete_session
from eigenwalker.studies.planning import Start, plan_visit
from eigenwalker.tasks.check.standing import read_standing
from eigenwalker.tasks.registry import TASKS, task_of
from eigenwalker.web.context import Db, SiteDep, Token
from eigenwalker.web.language import current_choice
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import json_reply
from eigenwalker.web.schemas import ClipReply, IsPacked, NewSessionReply, SessionReply
from eigenwalker.web.session_view import present_parts
from eigenwalker.web.work import STARTS, in_turn

router = APIRouter(prefix="/api/v1/sessions", tags=["sessions"])


def _clips_path(session: Session) -> str:
    conditions = {scale.condition for scale in session.scales} or {session.condition}
    asked = "?condition=" + ("{condition}" if len(conditions) > 1 else session.condition)
    is_own = TASKS[session.design.task].makes_walkers or any(map(differs_by_session, conditions))
    if session.set_is_published and not is_own:
        return f"/api/v1/sets/{session.walker_set.digest}/walkers/{{walker}}/frames{asked}"
    return f"/api/v1/sessions/{session.public_id}/walkers/{{walker}}/frames" + asked * (len(conditions) > 1)


def _study(connection: Connection, session: Session) -> dict[str, Any] | None:
    if session.study_id is None:
        return None
    code, title, recruitment, *_ = enrolment_of(connection, session)
    title = worded_text(session.design, session.language, "title", title)
    is_kept = bool(recruitment.participant) and session.consent and session.design.gives_credit
    return {"code": code, "title": title, "participant": recruitment.participant, "keeps_identifier": is_kept}


def _present(connection: Connection, session: Session) -> dict[str, Any]:
    """Read the session before its answers, so that `revision` never claims a change that is not listed."""
    values = partial(part_values, connection, session.id)
    return present_parts(session.design, session.walker_set, session.scales, session.parts, values) | {
        "revision": session.revision,
        "id": session.public_id,
        "study": _study(connection, session),
        "condition": session.condition,
        "consent": session.consent,
        "language": session.language,
        "direction": session.direction,
        "expires_at": session.expires_at,
        "check": read_standing(connection, session),
        "clips": _clips_path(session),
        "ratings": [
            {"trial": row.trial, "value": value_of(row), "response_ms": row.response_ms}
            for row in part_answers(connection, session.id)
        ],
    }


def _started(database: Database, new: NewSession) -> Response:
    with database.read() as connection:
        session = own_session(connection, new.public_id, new.token)
        return json_reply(_present(connection, session) | {"token": new.token}, 201)


@router.post(
    "",
    status_code=201,
    response_model=NewSessionReply,
    # A session may have thousands of trials to plan, and ratings wait for each batch of sessions.
    dependencies=[rate_limit("new sessions", "6000/minute"), in_turn(STARTS)],
)
async def start_session(site: SiteDep, start: Start) -> Response:
    """Joins a study, or starts a visit on a scale of the caller's own."""
    start.look_up_language(current_choice.get().offered)
    if start.study is None:
        new = await run_in_threadpool(plan_visit, site.database, start)
        await site.writer.submit(insert_sessions, new)
    else:
        new = await site.writer.submit(join_studies, start)
    return await run_in_threadpool(_started, site.database, new)


@router.get("/{session_id}", response_model=SessionReply)
def get_session(database: Db, token: Token, session_id: str) -> Response:
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        return json_reply(_present(connection, session))


@router.delete("/{session_id}", status_code=204)
def erase_session(database: Db, token: Token, session_id: str) -> None:
    """Deletes the session and all of its ratings."""
    delete_session(database, session_id, token)


@router.get("/{session_id}/completion")
def session_completion(database: Db, token: Token, session_id: str) -> Completion:
    """A study's completion code, redirect and score; 409 until every trial has its rating."""
    with database.read() as connection:
        return complete(connection, own_session(connection, session_id, token))


@router.post("/{session_id}/redirect")
def session_redirect(database: Db, token: Token, session_id: str) -> dict[str, bool]:
    """Notes that the participant is going to the study's credit address. `first` is true only once."""
    with database.write() as connection:
        return {"first": claim_redirect(connection, own_session(connection, session_id, token))}


@router.put("/{session_id}/calibration", status_code=204)
@router.put("/{session_id}/lab/calibration", status_code=204)
def session_calibration(database: Db, token: Token, session_id: str, calibration: Calibration) -> None:
    with database.write() as connection:
        calibrate(connection, own_session(connection, session_id, token), calibration)


@router.get("/{session_id}/parts/{part}/trials", response_model=list[dict[str, Any]])
def upcoming_trials(database: Db, token: Token, session_id: str, part: int) -> Response:
    """The next trials of a part in which they depend on the answers so far."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        found, values = session.part(part), part_values(connection, session.id, part)
    return json_reply(TASKS[found.task].upcoming(found, session.walker_set, values))


@router.get("/{session_id}/walkers/{walker_id:path}/frames", response_model=ClipReply)
def session_walker_frames(
    database: Db,
    token: Token,
    session_id: str,
    walker_id: str,
    condition: Condition | None = None,
    packed: IsPacked = False,
) -> Response:
    """A walker of this session's trials, as the session shows it."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
    clip = Clip.of(_shown(session, walker_id, condition))
    return json_reply(clip.packed() if packed else clip.to_json())


def _shown(session: Session, walker_id: str, condition: Condition | None) -> Floats:
    if TASKS[session.design.task].makes_walkers:
        return task_of(session.design).made_walker(session.walker_set, walker_id)
    walker = session.walker_set.index(walker_id)
    if all(walker not in walkers for part in session.parts for walkers, *_ in part.blocks):
        raise NotFoundError(f"This session has no trial with walker {walker_id!r}.", field="walker")
    if condition and all(scale.condition != condition for scale in session.scales):
        raise NotFoundError(f"This session has no condition {condition!r}.", field="condition")
    return np.asarray(shown_in(session, condition or session.condition)[walker])
