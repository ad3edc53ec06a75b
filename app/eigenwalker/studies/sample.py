"""A study's sessions one by one, with what its owner needs to judge them."""

from typing import Any

from sqlalchemy import select

from eigenwalker.db.schema import unexpired
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.sessions.counting import EXCLUSION_REASON
from eigenwalker.studies.places import is_active
from eigenwalker.studies.store import Study
from eigenwalker.tasks.attention.task import attention_results
from eigenwalker.traits.pool import UNRATED, Pool, qualities


def list_sample(pool: Pool, study: Study) -> list[dict[str, Any]]:
    """`pool` is the study's. In order of joining; a figure that cannot be told is None or NaN."""
    connection, here = pool.connection, sessions.c.study_id == study.id
    answered = {session.id: session.n_answered for session, _ in study.cohort(connection).attendees}
    checks, flags, found = attention_results(connection, here), qualities(pool), pool.consistency
    agreement = dict(zip(found.raters.tolist(), zip(*found[1:], strict=True), strict=True))
    columns = sessions.c["id", "participant", "consent", "repeated", "n_trials", "created_at", "active_at"]
    query = select(*columns, EXCLUSION_REASON, is_active(study).label("active")).where(
        here, unexpired(sessions)
    )
    rows = []
    for session in connection.execute(query.order_by(sessions.c.id)):
        with_others, with_self, unrelated = agreement.get(session.id, (None, None, False))
        passed, failed = checks.get(session.id, (0, 0))
        raised = flags.get(session.id, UNRATED)._asdict() | {"unfinished": False, "unrelated": unrelated}
        finished = answered.get(session.id) == session.n_trials
        rows.append(
            {
                "session": session.id,
                "participant": session.participant if session.consent else None,
                "status": "finished" if finished else "active" if session.active else "abandoned",
                "n_answered": answered.get(session.id, 0),
                "n_trials": session.n_trials,
                "started_at": session.created_at,
                "minutes": ((session.active_at or session.created_at) - session.created_at).total_seconds()
                / 60,
                "attention_passed": passed,
                "attention_failed": failed,
                "agreement_others": with_others,
                "agreement_self": with_self,
                "flags": [flag for flag, is_raised in raised.items() if is_raised],
                **{name: getattr(session, name) for name in ("consent", "repeated", "exclusion_reason")},
            }
        )
    return rows
