"""Studies at a glance."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from eigenwalker.db.schema import unexpired
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.studies.store import Study, list_studies


@dataclass(frozen=True)
class Summary:
    code: str
    title: str
    is_open: bool
    joins_pool: bool
    hides_results: bool
    created_at: datetime
    n_joined: int


def summary(connection: Connection, study: Study) -> Summary:
    joined = connection.execute(
        select(func.count()).where(sessions.c.study_id == study.id, unexpired(sessions))
    )
    return Summary(
        study.code,
        study.title,
        study.is_open,
        study.joins_pool,
        study.hides_results,
        study.created_at,
        joined.scalar_one(),
    )


def summaries(connection: Connection, researcher_id: int | None = None) -> list[Summary]:
    return [summary(connection, study) for study in list_studies(connection, researcher_id)]
