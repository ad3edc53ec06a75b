"""Facts about the installation as a whole."""

from sqlalchemy import Connection, select

from eigenwalker.db.database import upsert
from eigenwalker.db.tables.site import site_facts

SIMULATED_FACT = "simulated"


def get_fact(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(site_facts.c.value).where(site_facts.c.name == name))
    return value


def set_fact(connection: Connection, name: str, value: str) -> None:
    statement = upsert(connection, site_facts).values(name=name, value=value)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def is_simulated(connection: Connection) -> bool:
    """Whether this is a demonstration database, all of whose raters are simulated."""
    return get_fact(connection, SIMULATED_FACT) is not None
