"""Sessions as rows. A session's public id is its share link, so it is never read here."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Row, distinct, func, select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.db.tables.studies import recruitments, studies
from eigenwalker.db.tables.traits import summaries
from eigenwalker.errors import InvalidInputError
from eigenwalker.exports.pooled.columns import CONDITION, N_RATINGS, SET, STEPS
from eigenwalker.exports.pooled.consent import CONSENT_ID
from eigenwalker.sessions.columns import DEVICE, EXCLUDED, HIDDEN_MS, PERSON, REPEATED, SESSION
from eigenwalker.sessions.counting import EXCLUSION_REASON, is_excluded
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.stats.consistency import MIN_RATINGS
from eigenwalker.tabular.table import Column, Table
from eigenwalker.tasks.questions.stored import Asked
from eigenwalker.traits.pool import UNRATED, Pool, qualities
from eigenwalker.traits.quality import TOO_FAST_MS

SESSIONS_AT_ONCE = 2000

FACTS = (
    STEPS,
    CONDITION,
    SET,
    Column(
        "study", "text", "The study's code, or a number for another researcher's study. Empty for a visit."
    ),
    *PERSON,
    Column("too_fast", "boolean", f"The session's median response took under {TOO_FAST_MS} ms."),
    Column("one_value", "boolean", "All of the session's answers are the same."),
    Column("unfinished", "boolean", f"A study has trials left, or a visit has under {MIN_WALKERS} walkers."),
    Column(
        "unrelated",
        "boolean",
        f"From {MIN_RATINGS} ratings on: they agree neither with the others' nor with themselves.",
    ),
    EXCLUDED,
)
REASON = Column("exclusion_reason", "text", "Why the study's owner excluded this person.")
PARTICIPANT = Column("participant", "text", "The recruitment identifier. It is personal data.")
RECRUITMENT = (
    Column("posting", "text", "Prolific's STUDY_ID or MTurk's hitId."),
    Column("submission", "text", "Prolific's SESSION_ID or MTurk's assignmentId."),
)


class SessionReader:
    """Reads the pool's sessions a few at a time, with the facts that both ratings and sessions list."""

    def __init__(self, pool: Pool, identifiers: bool) -> None:
        if identifiers and not pool.study_ids:
            message = "Recruitment identifiers are exported only from studies: name the study."
            raise InvalidInputError(message, field="identifiers")
        self.pool = pool
        self._of_study = [REPEATED, REASON] * bool(pool.study_ids) + [PARTICIPANT, *RECRUITMENT] * identifiers
        self.columns = [*FACTS, *self._of_study]

    def read(
        self, *more: ColumnElement[Any]
    ) -> Iterator[tuple[tuple[Any, ...], list[Row[*tuple[Any, ...]]]]]:
        """Each session's facts, and a row for each of its scales that holds its id and then `more`."""
        pool = self.pool
        flags = qualities(pool)
        # A code lets anyone join a study, so only its own researchers get it.
        visible = select(studies.c.id, studies.c.code).where(allowed(pool.researcher_id, "see study"))
        codes = dict(pool.connection.execute(visible).all())
        own = ("set_id", "study_id", *(column.name for column in PERSON))
        named = {**sessions.c, **recruitments.c, REASON.name: EXCLUSION_REASON}
        extra = (named[column.name] for column in self._of_study)
        stored = [*scales.c["steps", "condition"], *sessions.c[own], is_excluded(sessions), *extra]
        query = (
            select(sessions.c.id, *more, *(column.label(None) for column in stored))
            .select_from(
                sessions.join(scales).outerjoin(recruitments, recruitments.c.session_id == sessions.c.id)
            )
            .where(pool.session_condition(repeats=True))
            .order_by(sessions.c.id, scales.c.scale)
            .execution_options(yield_per=SESSIONS_AT_ONCE)
        )
        with pool.connection.execute(query) as found:
            for session_id, group in groupby(found, itemgetter(0)):
                rows = list(group)
                steps, condition, set_id, study_id, *rest = rows[0][-len(stored) :]
                person, rest = rest[: len(PERSON)], rest[len(PERSON) :]
                if len(rows) > 1:
                    # A session has a number of steps, or a condition, only if all of its scales share it.
                    varied = zip(*(row[-len(stored) :][:2] for row in rows), strict=True)
                    steps, condition = (each[0] if len(set(each)) == 1 else None for each in varied)
                study = study_id and codes.get(study_id, f"study {study_id}")
                quality = *flags.get(session_id, UNRATED), session_id in pool.unrelated
                yield (steps, condition, set_id, study, *person, *quality, *rest), rows


def sessions_table(pool: Pool, identifiers: bool) -> Table:
    reader, questions = SessionReader(pool, identifiers), Asked(pool.connection, pool.study_ids)
    own = (
        SESSION,
        Column("scales", "text", "Each attribute that the session asked for, with its labels."),
        Column("started_at", "time", "When the session began."),
        Column("last_rated_at", "time", "When its last rating was stored."),
        N_RATINGS,
        HIDDEN_MS,
        Column("cell", "integer", "The session's place in its study's balancing of conditions and orders."),
        Column("seed", "text", "The seed of the session's trial order, as text because of its length."),
        *DEVICE,
        CONSENT_ID,
        *questions.columns,
    )
    totals = (
        select(
            answers.c.session_id, func.max(answers.c.answered_at), func.count(), func.sum(answers.c.hidden_ms)
        )
        .where(pool.rating_condition())
        .group_by(answers.c.session_id)
    )

    def rows() -> Iterator[tuple[Any, ...]]:
        wanted = (
            *sessions.c["created_at", "cell", "seed", "device", "consent_id"],
            *scales.c["attribute", "low_label", "high_label"],
        )
        found = reader.read(*wanted)
        while some := list(islice(found, SESSIONS_AT_ONCE)):
            ids = [asked[0].id for _, asked in some]
            these, answered = totals.where(answers.c.session_id.in_(ids)), questions.values(ids)
            rated = {session_id: rest for session_id, *rest in pool.connection.execute(these)}
            for facts, asked in some:
                first = asked[0]
                wording = " | ".join(
                    {f"{row.attribute} ({row.low_label}–{row.high_label})": 0 for row in asked}
                )
                device = [(first.device or {}).get(column.name) for column in DEVICE]
                counted = rated.get(first.id, (None, 0, None))
                yield (
                    first.id,
                    wording,
                    first.created_at,
                    *counted,
                    first.cell,
                    str(first.seed),
                    *device,
                    first.consent_id,
                    *answered[first.id],
                    facts,
                )

    description = "One row a consenting session, with its rater, quality flags and display."
    return Table("sessions", description, (*own, *reader.columns), rows, n_shared=len(reader.columns))


def count_sessions(pool: Pool) -> tuple[int, int]:
    """The sessions and the ratings that the pool's results count."""
    counts = select(func.count(distinct(summaries.c.session_id)), func.sum(summaries.c.n_ratings))
    n_sessions, n_ratings = pool.connection.execute(counts.where(pool.summary_condition())).one()
    return n_sessions, n_ratings or 0
