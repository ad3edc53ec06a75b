"""What all tables share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Dialect,
    Integer,
    MetaData,
    String,
    Table,
    TypeDecorator,
    func,
    select,
)

from eigenwalker.db import tables
from eigenwalker.discovery import modules

# Named constraints, so that a later migration can find them on either database.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

# SQLite numbers rows only in a column whose type is spelled INTEGER.
RowId = BigInteger().with_variant(Integer(), "sqlite")
Json = JSON(none_as_null=True)
SQLITE_NUMBERS = Table("sqlite_sequence", MetaData(), Column("name", String), Column("seq", BigInteger))


class UtcTime(TypeDecorator[datetime]):
    """A moment, stored as UTC without a zone because SQLite has none, and read back with it."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def unexpired(table: Table) -> ColumnElement[bool]:
    """An expired row is gone at once, whenever the sweep comes."""
    return table.c.expires_at.is_(None) | (table.c.expires_at > now())


def last_number(connection: Connection, key: Column[Any]) -> int:
    """The highest id that this database has ever given in the key's table."""
    if connection.dialect.name == "sqlite":
        given = select(SQLITE_NUMBERS.c.seq).where(SQLITE_NUMBERS.c.name == key.table.name)
    else:
        given = select(func.pg_sequence_last_value(func.pg_get_serial_sequence(key.table.name, key.name)))
    return int(max(connection.scalar(given) or 0, connection.scalar(select(func.max(key))) or 0))


def all_tables() -> MetaData:
    modules(tables)
    return metadata
