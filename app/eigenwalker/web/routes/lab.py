"""The form lab for participants and the public. Answers go to the ordinary rating route."""

from functools import cache

from fastapi import APIRouter, Request, Response

from eigenwalker.form.figures import Stimulus
from eigenwalker.lab import sessions
from eigenwalker.lab.demonstration import Demonstration, demonstration
from eigenwalker.lab.scenes import Showing
from eigenwalker.sessions.store import own_session
from eigenwalker.web.context import Db, Token
from eigenwalker.web.pages import page
from eigenwalker.web.replies import Prepared, json_reply, to_json

router = APIRouter(tags=["form lab"])


@router.get("/lab", include_in_schema=False)
async def demonstration_page(request: Request) -> Response:
    return page(request, "lab/demonstration.html", frameable=True)


@cache
def _demonstration(stimulus: Stimulus) -> Prepared:
    return Prepared.of(to_json(demonstration(stimulus)))


@router.get("/api/v1/lab/demonstration/{stimulus}", response_model=Demonstration)
def demonstration_trials(request: Request, stimulus: Stimulus) -> Response:
    """A figure and a few trials whose positions move in its first direction."""
    return _demonstration(stimulus).reply(request, "public, max-age=3600")


@router.get("/api/v1/sessions/{session_id}/lab", response_model=sessions.Setup)
def lab_setup(database: Db, token: Token, session_id: str) -> Response:
    """A form session's experiment and figure."""
    with database.read() as connection:
        return json_reply(sessions.setup(own_session(connection, session_id, token)))


@router.get("/api/v1/sessions/{session_id}/lab/trials", response_model=list[Showing])
def lab_trials(database: Db, token: Token, session_id: str) -> Response:
    """The next trials to show. Rate each with 1 for the scene's first direction or 2 for its second."""
    with database.read() as connection:
        return json_reply(sessions.next_trials(connection, own_session(connection, session_id, token)))


@router.put("/api/v1/sessions/{session_id}/lab/calibration", status_code=204)
def lab_calibration(database: Db, token: Token, session_id: str, calibration: sessions.Calibration) -> None:
    sessions.calibrate(database, session_id, token, calibration)
