"""Many rows at once: inserting them at the speed of the driver, and deleting them in turns."""

import time
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
)

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import sessions

ROWS_A_DELETION = 200
TRIALS_A_DELETION = 10_000
MAX_PAUSE_S = 0.1


def _for_driver(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
    processors = [
        column.type.dialect_impl(connection.dialect).bind_processor(connection.dialect) for column in table.c
    ]
    needed = [(position, process) for position, process in enumerate(processors) if process]
    for row in rows:
        values = list(row)
        for position, process in needed:
            values[position] = process(values[position])
        yield values


def insert_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Streams rows, each with a value for every column in the table's order, into the open transaction."""
    cursor = connection.connection.cursor()
    try:
        if connection.dialect.name == "sqlite":
            cursor.executemany(str(insert(table).compile(connection)), _for_driver(connection, table, rows))  # type: ignore[arg-type]
            return
        quote = connection.dialect.identifier_preparer.quote
        columns = ", ".join(quote(column.name) for column in table.c)
        with cursor.copy(f"COPY {quote(table.name)} ({columns}) FROM STDIN") as copy:
            for row in _for_driver(connection, table, rows):
                copy.write_row(row)
    finally:
        cursor.close()


def json_rows(dialect: str, table: Table) -> Select[*tuple[Any, ...]]:
    """The table's columns, selected from the parameter `rows`: a list of dictionaries of JSON values."""
    rows = bindparam("rows", type_=JSON)
    if dialect == "sqlite":
        row = func.json_each(rows).table_valued("value").c.value
        return select(*(func.json_extract(row, f"$.{each.name}").label(each.name) for each in table.c))
    records = func.json_populate_recordset(literal_column(f"NULL::{table.name}"), rows)
    return select(records.table_valued(*table.c.keys()))


def delete_sessions(database: Database, which: ColumnElement[bool]) -> None:
    """In small transactions, so that ratings are not kept waiting."""
    next_ones = (
        select(*sessions.c["id", "n_trials"]).where(which).order_by(sessions.c.id).limit(ROWS_A_DELETION)
    )
    while True:
        with database.read() as connection:
            found = connection.execute(next_ones).all()
        if not found:
            return
        fitting = bisect(list(accumulate(row.n_trials for row in found)), TRIALS_A_DELETION)
        batch = sessions.c.id.in_([row.id for row in found[: max(fitting, 1)]]) & which
        began = time.monotonic()
        with database.write() as connection:
            # In the order in which saving locks them: in any other, Postgres could deadlock.
            connection.execute(select(sessions.c.id).where(batch).order_by(sessions.c.id).with_for_update())
            connection.execute(delete(sessions).where(batch))
        if database.is_sqlite:
            # Other processes poll for the write lock, and would never find it free.
            time.sleep(min(time.monotonic() - began, MAX_PAUSE_S))
