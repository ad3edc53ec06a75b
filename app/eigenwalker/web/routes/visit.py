"""The pages of a public visit, up to its result."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from eigenwalker.folders import TEMPLATES
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.consent import CONSENT_BOX, consent_text, visit_design
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sessions.operator import known_operator
from eigenwalker.sessions.rater import countries
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.store import LIFETIME_WITHOUT_CONSENT, study_language
from eigenwalker.sessions.suggestions import SUGGESTIONS, translatable
from eigenwalker.text import MAX_LABEL_LENGTH
from eigenwalker.web.context import Db
from eigenwalker.web.language import current_language, follow_study
from eigenwalker.web.pages import page

router = APIRouter(include_in_schema=False)

_SCREENS = sorted(path.stem for path in (TEMPLATES / "screens").iterdir())


@cache
def _average_walker() -> dict[str, Any]:
    return Clip.of(built_in().coefficients.mean(axis=0)).packed()


@router.get("/")
async def front_page(request: Request, database: Db) -> Response:
    return page(
        request,
        "front.html",
        frameable=True,
        clip=_average_walker(),
        n_walkers=len(built_in()),
        suggestions=[dict(scale).values() for scale in SUGGESTIONS],
        linked=translatable(*(request.query_params.get(name, "") for name in Scale.model_fields)),
        countries=countries(current_language().code),
        consent_box=CONSENT_BOX,
        consent=consent_text(visit_design(known_operator(database), current_language())),
        min_walkers=MIN_WALKERS,
        max_label_length=MAX_LABEL_LENGTH,
        lifetime_days=LIFETIME_WITHOUT_CONSENT.days,
    )


def _follow_study_of(database: Db, session_id: str) -> None:
    with database.read() as connection:
        follow_study(study_language(connection, session_id))


IN_STUDY_LANGUAGE = Depends(_follow_study_of)  # For the pages of a session.


def runner_page(request: Request, *, frameable: bool = False, **context: Any) -> Response:
    """The one page on which every task runs."""
    return page(request, "rate.html", frameable=frameable, screens=_SCREENS, **context)


@router.get("/rate/{session_id}", dependencies=[IN_STUDY_LANGUAGE])
@router.get("/lab/run/{session_id}", dependencies=[IN_STUDY_LANGUAGE])  # Where version 0.1 ran form studies.
async def rating_page(request: Request, session_id: str) -> Response:
    """The same for everyone: the script fetches the session with the token that the browser holds."""
    return runner_page(request, frameable=True, session_id=session_id)


@router.get("/about")
async def about_page(request: Request) -> Response:
    return page(request, "about.html", frameable=True, lifetime_days=LIFETIME_WITHOUT_CONSENT.days)
