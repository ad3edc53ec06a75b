"""The walkers that the pool's ratings are about."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.exports.pooled.columns import COEFFICIENTS, SET, WALKER
from eigenwalker.sets.catalogue import people
from eigenwalker.sets.store import load_set, visitor_set
from eigenwalker.tabular.table import Column, Table
from eigenwalker.traits.pool import Pool

FACTS = (
    WALKER,
    SET,
    Column("source", "text", "Where the walker was recorded."),
    Column("speed_m_s", "number", "The walking speed in metres a second."),
)
PERSON = Column("person", "text", "Who walked, as the set's manifest names them. For the set's owner only.")


def walkers_table(pool: Pool, identifiers: bool) -> Table:
    sets = {set_id: load_set(pool.connection, set_id) for set_id in _set_ids(pool)}
    is_numeric: dict[str, bool] = {}
    for walker_set in sets.values():
        for walker in walker_set.walkers:
            for name, value in walker.attributes.items():
                is_numeric[name] = is_numeric.get(name, True) and not isinstance(value, str)
    attributes = [
        Column(f"walker_{name}", "number" if numeric else "text", f"The walker's {name}, if known.")
        for name, numeric in is_numeric.items()
    ]

    def rows() -> Iterator[tuple[Any, ...]]:
        for set_id, walker_set in sets.items():
            persons = people(pool.connection, set_id) if identifiers and _owns(pool, set_id) else {}
            for walker in walker_set.walkers:
                person = [persons.get(walker.id)] * identifiers
                known = [
                    value if numeric or value is None else str(value)
                    for name, numeric in is_numeric.items()
                    for value in [walker.attributes.get(name)]
                ]
                yield (
                    walker.id,
                    set_id,
                    walker.source,
                    walker.speed_m_s,
                    *person,
                    *known,
                    *walker.coefficients.tolist(),
                )

    declared = (*FACTS, *[PERSON] * identifiers, *attributes, *COEFFICIENTS)
    return Table("walkers", "One row a walker, with its 226 coefficients.", declared, rows)


def _set_ids(pool: Pool) -> list[str]:
    """The chosen set, the study's set, the sets that were rated, or else the one that visitors see."""
    if pool.set_id:
        return [pool.set_id]
    if pool.study_id is not None:
        return list(pool.connection.scalars(select(studies.c.set_id).where(studies.c.id == pool.study_id)))
    rated = select(sessions.c.set_id).distinct().where(pool.session_condition())
    return sorted(pool.connection.scalars(rated)) or [visitor_set(pool.connection).digest]


def _owns(pool: Pool, set_id: str) -> bool:
    owner = pool.connection.scalar(select(walker_sets.c.owner_id).where(walker_sets.c.id == set_id))
    return pool.researcher_id in (None, owner)
