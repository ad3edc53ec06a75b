"""A participant's way into a study and out of it. Opening these pages stores nothing."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from eigenwalker.errors import NotFoundError
from eigenwalker.sessions.consent import consent_text
from eigenwalker.sessions.rater import countries
from eigenwalker.sessions.variants import worded, worded_text
from eigenwalker.studies.completion import Completion
from eigenwalker.studies.joining import CLOSED, FULL
from eigenwalker.studies.participants import identified_sessions
from eigenwalker.studies.places import is_full
from eigenwalker.studies.recruitment import Recruitment, from_link, lacks_identifier
from eigenwalker.studies.store import Study, find_study
from eigenwalker.tasks.registry import task_of
from eigenwalker.text import MAX_LABEL_LENGTH
from eigenwalker.web.context import Db
from eigenwalker.web.language import current_language, follow_study
from eigenwalker.web.pages import page
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.routes.visit import IN_STUDY_LANGUAGE

router = APIRouter(include_in_schema=False)


def as_read(study: Study) -> Study:
    """Chooses the page's language among the study's, and words the study in it."""
    follow_study(*study.design.languages)
    code = current_language().code
    title = worded_text(study.design, code, "title", study.title)
    return replace(study, title=title, design=worded(study.design, code))


def consent_page(
    request: Request,
    study: Study,
    recruitment: Recruitment,
    preview: bool = False,
    returning: bool = False,
    full: bool = False,
) -> Response:
    task, study = task_of(study.design), as_read(study)
    return page(
        request,
        "studies/join.html",
        frameable=not preview,
        study=study,
        recruitment=recruitment,
        preview=preview,
        consent=consent_text(study.design, study.id, current_language()),
        is_free_choice=task.is_free_choice,
        conditions=list(dict.fromkeys(cell.condition for cell in task.cells())),
        returning=returning,
        refusal=CLOSED if not (study.is_open or preview) else full and FULL,
        lacks_identifier=not preview and lacks_identifier(study.design.redirect_url, recruitment),
        countries=countries(current_language().code) if "country" in study.design.demographics else {},
        max_label_length=MAX_LABEL_LENGTH,
    )


@router.get("/join", dependencies=[rate_limit("study codes", "6000/minute")])
@router.get("/join/{code}", dependencies=[rate_limit("study codes", "6000/minute")])
def join_page(request: Request, database: Db, code: str = "") -> Response:
    if not code:
        return page(request, "studies/code.html", frameable=True, code="", problem="")
    try:
        with database.read() as connection:
            study, recruitment = find_study(connection, code), from_link(request.query_params)
            named = recruitment.participant
            own = identified_sessions(connection, study).get(named.casefold(), []) if named else []
            full = is_full(connection, study, [session.id for session in own])
    except NotFoundError as error:
        return page(request, "studies/code.html", status=404, frameable=True, code=code, problem=error)
    return consent_page(request, study, recruitment, returning=bool(own), full=full)


@router.get("/join/{code}/declined", dependencies=[rate_limit("study codes", "6000/minute")])
def declined_page(request: Request, database: Db, code: str) -> Response:
    with database.read() as connection:
        study = as_read(find_study(connection, code))
    data = {"declined": Completion.declined(study.design, from_link(request.query_params))}
    return page(request, "studies/done.html", frameable=True, data=data, consent_path=f"/join/{study.code}")


@router.get("/done/{session_id}", dependencies=[IN_STUDY_LANGUAGE])
async def completion_page(request: Request, session_id: str) -> Response:
    """The same for everyone: the script asks for the completion with the session's token."""
    return page(request, "studies/done.html", frameable=True, data={"id": session_id})
