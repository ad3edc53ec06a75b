"""The form lab for participants and the public. Answers go to the ordinary rating route."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response

from eigenwalker.form.figures import FigureName
from eigenwalker.sessions.answers import part_values
from eigenwalker.sessions.store import own_session
from eigenwalker.tasks.form.demonstration import Demonstration, demonstration
from eigenwalker.tasks.form.scenes import Showing
from eigenwalker.tasks.registry import task_of
from eigenwalker.web.context import Db, Token
from eigenwalker.web.pages import page
from eigenwalker.web.replies import Prepared, json_reply, to_json

router = APIRouter(tags=["form lab"])


@router.get("/lab", include_in_schema=False)
async def demonstration_page(request: Request) -> Response:
    return page(request, "lab/demonstration.html", frameable=True)


@cache
def _demonstration(stimulus: FigureName) -> Prepared:
    return Prepared.of(to_json(demonstration(stimulus)))


@router.get("/api/v1/lab/demonstration/{stimulus}", response_model=Demonstration)
def demonstration_trials(request: Request, stimulus: FigureName) -> Response:
    """A figure and a few trials whose positions move in its first direction."""
    return _demonstration(stimulus).reply(request, "public, max-age=3600")


@router.get("/api/v1/sessions/{session_id}/lab", response_model=dict[str, Any])
def lab_setup(database: Db, token: Token, session_id: str) -> Response:
    """What the session's main task presents: in the form lab, the experiment and its figure."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
    shown = task_of(session.design).present(session.part(), session.walker_set)
    return json_reply(
        shown | {"instructions": session.design.instructions, "n_trials": session.part().n_trials}
    )


@router.get("/api/v1/sessions/{session_id}/lab/trials", response_model=list[Showing])
def lab_trials(database: Db, token: Token, session_id: str) -> Response:
    """The next trials to show. Rate each with 1 for the scene's first direction or 2 for its second."""
    with database.read() as connection:
        session = own_session(connection, session_id, token)
        values = part_values(connection, session.id)
    return json_reply(task_of(session.design).upcoming(session.part(), session.walker_set, values))
