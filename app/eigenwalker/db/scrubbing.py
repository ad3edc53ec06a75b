"""Getting what was deleted out of SQLite's files. It overwrites a deleted row, but not its earlier copies."""

from contextlib import suppress

from sqlalchemy import Connection, func, select

from eigenwalker.db.database import LOCK_WAIT_S, Database
from eigenwalker.db.schema import last_number
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.errors import UnavailableError

READER_WAIT_MS = 50
# Ratings wait while the file is rebuilt.
MAX_REBUILT_BYTES = 16_000_000


def scrub(database: Database) -> None:
    """Gives up while an earlier snapshot is still being read, so call it again and again."""
    if not database.is_sqlite:
        return
    with suppress(UnavailableError), database.between_writes() as connection:
        # Writers wait for as long as this waits for readers.
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {READER_WAIT_MS}")
        try:
            if _empty_log(connection) and _rebuild(connection):
                _empty_log(connection)
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_S * 1000}")


def _pragma(connection: Connection, statement: str) -> int:
    return int(connection.exec_driver_sql(f"PRAGMA {statement}").scalar_one())


def _empty_log(connection: Connection) -> bool:
    return not _pragma(connection, "wal_checkpoint(TRUNCATE)")


def _rebuild(connection: Connection) -> bool:
    """Now and then, a row that has moved to another page leaves a copy in its old page's unused space."""
    if _pragma(connection, "page_count") * _pragma(connection, "page_size") > MAX_REBUILT_BYTES:
        return False
    kept = connection.execute(select(func.count()).select_from(sessions)).scalar_one()
    deleted = last_number(connection, sessions.c.id) - kept
    # The file's header remembers, for all processes, how many had been deleted when it was last rebuilt.
    if deleted == _pragma(connection, "user_version"):
        return False
    connection.exec_driver_sql("VACUUM")
    connection.exec_driver_sql(f"PRAGMA user_version = {deleted}")
    return True
