"""The end of a study's session."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import recruitments, studies
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.sessions.answers import session_ratings
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sessions.store import NO_SUCH_SESSION, Session
from eigenwalker.studies.recruitment import Recruitment, fill_in
from eigenwalker.studies.true_sex import right_answers


class Enrolment(NamedTuple):
    code: str
    title: str
    recruitment: Recruitment


@dataclass(frozen=True)
class Completion:
    completion_code: str | None
    redirect_url: str | None
    has_result: bool
    percent_correct: float | None


def enrolment_of(connection: Connection, session: Session) -> Enrolment:
    if session.study_id is None:
        raise NotFoundError("This session is not part of a study.", field="id")
    row = connection.execute(
        select(*studies.c["code", "title"], sessions.c.participant, *recruitments.c["posting", "submission"])
        .select_from(sessions.join(studies).outerjoin(recruitments))
        .where(sessions.c.id == session.id)
    ).first()
    if row is None:
        raise NotFoundError(NO_SUCH_SESSION, field="id")
    return Enrolment(row.code, row.title, Recruitment.model_validate(row, from_attributes=True))


def complete(connection: Connection, session: Session) -> Completion:
    """What a participant gets at the end, and only once every rating is stored."""
    recruitment = enrolment_of(connection, session).recruitment
    design, stored = session.design, session_ratings(connection, session.id)
    if len(stored) < len(session.trials):
        raise ConflictError(f"The server has {len(stored)} of this session's {len(session.trials)} answers.")
    scored = [rating for rating in stored if not rating.practice]
    percent_correct = None
    # Changing one answer and asking again tells a walker's sex, which a private set must not give away.
    if design.task == "sex" and design.shows_result and session.set_is_published:
        right = right_answers(session.walker_set).tolist()
        percent_correct = 100 * sum(rating.value == right[rating.walker] for rating in scored) / len(scored)
    return Completion(
        completion_code=design.completion_code,
        redirect_url=design.redirect_url and fill_in(design.redirect_url, recruitment),
        has_result=design.shows_result and len({rating.walker for rating in scored}) >= MIN_WALKERS,
        percent_correct=percent_correct,
    )
