"""The end of a study's session."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import recruitments, studies
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.formatting import markdown
from eigenwalker.i18n import _
from eigenwalker.sessions.answers import N_ANSWERED, session_ratings
from eigenwalker.sessions.design import MIN_WALKERS, Design
from eigenwalker.sessions.store import NO_SUCH_SESSION, Session
from eigenwalker.sets.store import load_public_part
from eigenwalker.studies.recruitment import Recruitment, fill_in
from eigenwalker.tasks.registry import task_of


class Enrolment(NamedTuple):
    code: str
    title: str
    recruitment: Recruitment
    n_trials: int
    n_answered: int
    redirected: bool


@dataclass(frozen=True)
class Completion:
    completion_code: str | None
    redirect_url: str | None
    has_result: bool = False
    percent_correct: float | None = None
    redirected: bool = False
    debriefing_html: str = ""

    @classmethod
    def of(cls, design: Design, recruitment: Recruitment) -> "Completion":
        address = design.redirect_url and fill_in(design.redirect_url, recruitment)
        debriefing = design.debriefing.strip() and str(markdown(design.debriefing))
        return cls(design.completion_code, address, debriefing_html=debriefing)

    @classmethod
    def declined(cls, design: Design, recruitment: Recruitment) -> "Completion":
        return cls(design.decline_code, design.decline_url and fill_in(design.decline_url, recruitment))


def enrolment_of(connection: Connection, session: Session) -> Enrolment:
    if session.study_id is None:
        raise NotFoundError(_("This session is not part of a study."), field="id")
    row = connection.execute(
        select(*studies.c["code", "title"], sessions.c.participant, *recruitments.c["posting", "submission"])
        .add_columns(sessions.c.n_trials, N_ANSWERED, sessions.c.redirected)
        .select_from(sessions.join(studies).outerjoin(recruitments))
        .where(sessions.c.id == session.id)
    ).first()
    if row is None:
        raise NotFoundError(NO_SUCH_SESSION, field="id")
    recruitment = Recruitment.model_validate(row, from_attributes=True)
    return Enrolment(row.code, row.title, recruitment, row.n_trials, row.n_answered, row.redirected)


def complete(connection: Connection, session: Session) -> Completion:
    """What a participant gets at the end, and only once every answer is stored."""
    enrolment, design = enrolment_of(connection, session), session.design
    if (stored := enrolment.n_answered) < (total := enrolment.n_trials):
        raise ConflictError(_("The server has {n} of this session's {total} answers.", n=stored, total=total))
    completion = replace(Completion.of(design, enrolment.recruitment), redirected=enrolment.redirected)
    if not design.shows_result:
        return completion
    rated, public = (
        session_ratings(connection, session.id),
        load_public_part(connection, session.walker_set.digest),
    )
    score = task_of(design).percent_correct(public, rated)
    return replace(completion, has_result=len(set(rated.walkers)) >= MIN_WALKERS, percent_correct=score)


def claim_redirect(connection: Connection, session: Session) -> bool:
    """True for exactly one of a finished session's tabs and devices, which then calls the credit address."""
    complete(connection, session)
    claim = update(sessions).where(sessions.c.id == session.id, ~sessions.c.redirected)
    return bool(connection.execute(claim.values(redirected=True)).rowcount)
