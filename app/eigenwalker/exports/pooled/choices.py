"""The choices of blind checks, which no other table and no mean has."""

from collections.abc import Iterator
from typing import Any

from eigenwalker.db.tables.sessions import scales, sessions
from eigenwalker.exports.pooled import columns
from eigenwalker.exports.pooled.sessions import SessionReader
from eigenwalker.sessions.answers import value_of
from eigenwalker.sessions.columns import CARRIER, CHOICE, HIDDEN_MS, HIGH_SIDE, RESPONSE_MS, SESSION, VIEW
from eigenwalker.sets.store import load_set
from eigenwalker.tabular.table import Column, Table
from eigenwalker.tasks.check.standing import standings
from eigenwalker.traits.pool import Pool

OF_CHOICE = (
    SESSION,
    Column("pair", "integer", "The pair's place in the check, from 0."),
    CARRIER,
    Column("alpha", "number", "How far the two walkers lie to either side of the carrier, in steps."),
    HIGH_SIDE,
    CHOICE,
    Column("hit", "boolean", "The rater's axis predicted the choice."),
    VIEW,
    RESPONSE_MS,
    HIDDEN_MS,
    Column("chosen_at", "time", "When the server stored the choice."),
)
OF_CHECK = (
    Column("check", "text", "How the session's check stands: open, passed or failed."),
    Column("blind", "boolean", "The axis had not been given out before the check's last choice."),
    Column("attribute", "text", "The attribute as the session worded it."),
    columns.LOW_LABEL,
    columns.HIGH_LABEL,
)


def choices_table(pool: Pool, identifiers: bool) -> Table:
    reader = SessionReader(pool, identifiers)

    def rows() -> Iterator[tuple[Any, ...]]:
        checks = standings(pool.connection, pool.session_condition(repeats=True))
        by_session = {choices[0].session_id: (standing, choices) for standing, choices in checks}
        wanted = (sessions.c.set_id, *scales.c["attribute", "low_label", "high_label"])
        for facts, ((session, set_id, attribute, low, high, *_), *_) in (
            reader.read(*wanted) if by_session else ()
        ):
            if session not in by_session:
                continue
            (standing, choices), ids = by_session[session], load_set(pool.connection, set_id).ids
            shared = (standing.state, standing.blind, attribute, low, high, *facts)
            for row in choices:
                high_side, choice = row.shown["high_side"], value_of(row)
                pair = (row.trial, ids[row.shown["carrier"]], row.shown["alpha"], high_side)
                timing = (row.response_ms, row.hidden_ms, row.answered_at)
                yield session, *pair, choice, choice == high_side, row.view, *timing, shared

    shared = (*OF_CHECK, *reader.columns)
    description = "One row a choice in the blind check of a consenting session."
    return Table("choices", description, (*OF_CHOICE, *shared), rows, n_shared=len(shared))
