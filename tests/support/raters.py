"""Sessions with chosen ratings, stored the way the site stores them."""

from sqlalchemy import insert

from eigenwalker.db.schema import now
from eigenwalker.db.tables.studies import studies
from eigenwalker.gait.measures import measure
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.consent import consent_text, visit_design
from eigenwalker.sessions.operator import Operator
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.saving import Answer, AnswerChange
from eigenwalker.sessions.scale import SessionScale
from eigenwalker.sessions.store import NewSession, insert_sessions
from eigenwalker.sessions.trials import Trial
from eigenwalker.tasks.rating.task import Rating
from eigenwalker.tasks.registry import apply_changes

MOOD = ("Mood", "sad", "happy")
BY_BOUNCE = 1 + 6 * measure(built_in().coefficients)["bounce"].argsort().argsort() // len(built_in())


def add_session(database, values, *scales, trials=None, ms=1500, rater=None, steps=6, **fields):
    """By default, walker i gets `values[i]` from the front. Returns the `NewSession`."""
    asked = {"steps": steps, "condition": fields.get("condition", "full")}
    scales = [
        SessionScale(attribute=a, low_label=low, high_label=high, **asked)
        for a, low, high in scales or [MOOD]
    ]
    trials = trials or [Trial(walker, 0) for walker in range(len(values))]
    new = NewSession(
        rater=Rater(**{"consent": True} | (rater or {})),
        scales=scales,
        parts=[Rating.part(trials, [steps] * len(scales))],
        **{"set_id": built_in().digest, "seed": 0} | fields,
        agreed_to=consent_text(visit_design(Operator())),
    )
    changes = [
        AnswerChange(new.public_id, new.token, trial, Answer(value=int(value), response_ms=ms))
        for trial, value in enumerate(values)
    ]
    with database.write() as connection:
        insert_sessions(connection, [new])
        assert not any(apply_changes(connection, changes))
    return new


def add_study(database, code, **columns):
    row = {"set_id": built_in().digest, "design": {}, "joins_pool": False, "created_at": now()} | columns
    with database.write() as connection:
        return connection.scalar(
            insert(studies).values({"code": code, "title": code} | row).returning(studies.c.id)
        )
