"""The walkers that the pool's ratings are about."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from eigenwalker.accounts.rights import may
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import studies
from eigenwalker.exports.pooled.columns import COEFFICIENTS, MEASURES, SET, walker_numbers
from eigenwalker.gait.walker_set import values_by_attribute
from eigenwalker.sessions.columns import WALKER
from eigenwalker.sets.catalogue import people, set_as_seen
from eigenwalker.sets.store import visitor_set
from eigenwalker.tabular.table import Column, Table
from eigenwalker.traits.pool import Pool

ABOUT = (
    WALKER,
    SET,
    Column("source", "text", "Where the walker was recorded."),
    Column("speed_m_s", "number", "The walking speed in metres a second."),
)
WHO = Column("person", "text", "Who walked, as the set's manifest names them. For the set's owner only.")


def walkers_table(pool: Pool, identifiers: bool) -> Table:
    connection, reader = pool.connection, pool.researcher_id
    sets = {set_id: set_as_seen(connection, reader, set_id) for set_id in _set_ids(pool)}
    withheld = {set_id for set_id in sets if not may(connection, reader, "use set", set_id)}
    values = values_by_attribute([walker for walker_set in sets.values() for walker in walker_set.walkers])
    is_numeric = {name: not any(isinstance(value, str) for value in own) for name, own in values.items()}
    attributes = [
        Column(f"walker_{name}", "number" if numeric else "text", f"The walker's {name}, if known.")
        for name, numeric in is_numeric.items()
    ]
    declared: tuple[Column, ...] = (*ABOUT, *[WHO] * identifiers, *attributes, *MEASURES, *COEFFICIENTS)
    if withheld == sets.keys():
        declared = (WALKER, SET)

    def rows() -> Iterator[tuple[Any, ...]]:
        for set_id, walker_set in sets.items():
            if set_id in withheld:
                yield from ((each, set_id, *[None] * (len(declared) - 2)) for each in walker_set.ids)
                continue
            persons = people(connection, set_id, reader) if identifiers else {}
            for walker in walker_set.walkers:
                person = [persons.get(walker.id)] * identifiers
                known = [
                    value if numeric or value is None else str(value)
                    for name, numeric in is_numeric.items()
                    for value in [walker.attributes.get(name)]
                ]
                facts = walker.id, set_id, walker.source, walker.speed_m_s
                yield *facts, *person, *known, *walker_numbers(walker.coefficients)

    description = "One row a walker, with its twelve measures and 226 coefficients."
    if withheld:
        description += " Of a colleague's private set, only the ids are given."
    return Table("walkers", description, declared, rows)


def _set_ids(pool: Pool) -> list[str]:
    """The chosen set, the studies' sets, the sets that were rated, or else the one that visitors see."""
    if pool.set_id:
        return [pool.set_id]
    if pool.study_ids:
        used = select(studies.c.set_id).distinct().where(studies.c.id.in_(pool.study_ids))
        return sorted(pool.connection.scalars(used))
    rated = select(sessions.c.set_id).distinct().where(pool.session_condition())
    return sorted(pool.connection.scalars(rated)) or [visitor_set(pool.connection).digest]
