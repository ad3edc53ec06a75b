"""Single ratings as rows, read a few thousand at a time."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, CursorResult, Text, bindparam, cast, func, select

from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.exports.pooled import columns
from eigenwalker.exports.pooled.sessions import SessionReader
from eigenwalker.sessions.columns import HIDDEN_MS, PRACTICE, RESPONSE_MS, SESSION, SHOWN, TRIAL, VIEW, WALKER
from eigenwalker.sessions.scale import turned
from eigenwalker.sets.store import load_set
from eigenwalker.tabular.table import Column, Table
from eigenwalker.traits.catalogue import traits_by_key
from eigenwalker.traits.pool import Pool

TRIALS_AT_ONCE = 20_000
ROWS_AT_ONCE = 100

OF_RATING = (
    SESSION,
    columns.TRAIT,
    WALKER,
    Column("value", "integer", "The rating as it was given, from 1 at low_label."),
    Column("aligned_value", "integer", "The rating in the trait's direction, from 1 at trait_low_label."),
    TRIAL,
    VIEW,
    RESPONSE_MS,
    HIDDEN_MS,
    columns.RATED_AT,
)
OF_SCALE = (
    Column("attribute", "text", "The attribute as it was typed, or in its study's own language."),
    columns.LOW_LABEL,
    columns.HIGH_LABEL,
    Column("reversed", "boolean", "The session's scale runs against the trait."),
    columns.TRAIT_ID,
    Column("trait_low_label", "text", "The label at the low end of the trait."),
    Column("trait_high_label", "text", "The label at the high end of the trait."),
    Column("trait_hidden", "boolean", "A researcher has hidden the trait, so the tables of traits omit it."),
)

# The trait's name, the set's walker ids, each value in the trait's direction, and the shared cells.
_Scale = tuple[str, tuple[str, ...], list[int], tuple[Any, ...]]


def ratings_table(pool: Pool, identifiers: bool, practice: bool) -> Table:
    reader = SessionReader(pool, identifiers)
    shown = SHOWN if pool.study_ids else ()
    query = (
        select(
            *answers.c["session_id", "scale", "walker", "value", "trial", "view", "response_ms", "hidden_ms"],
            _rated_at(pool),
            answers.c.practice,
            *(answers.c.details[column.name].as_float() for column in shown),
        )
        .where(answers.c.session_id.in_(bindparam("ids", expanding=True)))
        .where(pool.rating_condition(practice=practice))
        .order_by(*answers.primary_key)
    )

    def rows() -> Iterator[tuple[Any, ...]]:
        for known in _scales_in_runs(reader, lead=(False,) * practice):
            found = _plain_rows(pool.connection.execute(query, {"ids": list(known)}))
            for session, scale, walker, value, trial, view, ms, hidden, at, is_practice, *measured in found:
                trait, walkers, aligned, shared = known[session][scale]
                if is_practice:
                    shared = (True, *shared[1:])
                yield (
                    session,
                    trait,
                    walkers[walker],
                    value,
                    aligned[value],
                    trial,
                    view,
                    ms,
                    hidden,
                    at,
                    *measured,
                    shared,
                )

    shared = (*[PRACTICE] * practice, *OF_SCALE, *reader.columns)
    description = "One row a rating of a consenting session, as given and in its trait's direction."
    return Table("ratings", description, (*OF_RATING, *shown, *shared), rows, n_shared=len(shared))


def _plain_rows(result: CursorResult[*tuple[Any, ...]]) -> Iterator[Any]:
    """The driver's own tuples. None of these columns needs converting, and a `Row` for each costs time."""
    with result:
        while some := result.cursor.fetchmany(ROWS_AT_ONCE):
            yield from some


def _rated_at(pool: Pool) -> ColumnElement[str]:
    """As finished text, which spares making a datetime of each rating only to make text of it."""
    if pool.connection.dialect.name == "sqlite":
        return func.replace(func.substr(cast(answers.c.answered_at, Text), 1, 23), " ", "T", type_=Text) + "Z"
    return func.to_char(answers.c.answered_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"', type_=Text)


def _scales_in_runs(reader: SessionReader, lead: tuple[bool, ...]) -> Iterator[dict[int, list[_Scale]]]:
    """The scales by session id, for as many sessions as can have `TRIALS_AT_ONCE` ratings.

    The shared cells start with `lead`.
    """
    traits = traits_by_key(reader.pool)
    walkers: dict[str, tuple[str, ...]] = {}
    run: dict[int, list[_Scale]] = {}
    n_trials = 0
    wording = scales.c["attribute", "low_label", "high_label", "trait_key", "flipped", "steps", "condition"]
    for facts, asked in reader.read(*sessions.c["n_trials", "set_id"], *wording):
        session, trials, set_id, *_ = asked[0]
        if set_id not in walkers:
            walkers[set_id] = load_set(reader.pool.connection, set_id).ids
        run[session] = []
        for row in asked:
            _, _, _, attribute, low, high, key, flipped, steps, condition, *_ = row
            if trait := traits.get(key):
                name, reverse = trait.name, trait.reverses(key, flipped)
                pooled = (reverse, trait.id, trait.low_label, trait.high_label, trait.hidden)
            else:  # Nobody has got past practice on this scale.
                name, reverse, pooled = attribute, False, (False, key, low, high, False)
            aligned = [turned(value, steps, reverse) for value in range(steps + 1)]
            run[session].append(
                (
                    name,
                    walkers[set_id],
                    aligned,
                    (*lead, attribute, low, high, *pooled, steps, condition, *facts[2:]),
                )
            )
        if (n_trials := n_trials + trials) >= TRIALS_AT_ONCE:
            yield run
            run, n_trials = {}, 0
    yield run
