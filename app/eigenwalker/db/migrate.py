"""Opening a database: any number of processes may do so at once, and one of them migrates."""

import time

from sqlalchemy import URL, Connection, exc, func, inspect, select, text

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, InvalidInputError, UnavailableError
from eigenwalker.folders import MIGRATIONS

MIGRATION_LOCK = 0x45494745  # Any number, as long as every process uses the same.
MIGRATION_WAIT_MS = 600_000


def known_revisions() -> list[str]:
    """Oldest first. Taken from the file names, so that an ordinary start need not load Alembic."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in known_revisions():
        raise ConflictError(
            f"This database has format {revision}, from a newer release of Eigenwalker; "
            "it was left untouched, so upgrade Eigenwalker to open it."
        )
    return revision


def open_database(url: URL) -> Database:
    database = Database(url)
    try:
        _bring_up_to_date(database)
    except BaseException:
        database.close()
        raise
    return database


def _bring_up_to_date(database: Database) -> None:
    try:
        with database.engine.connect() as connection:
            revision = stored_revision(connection)
            if database.is_sqlite:
                _use_write_ahead_log(connection)
            if revision != known_revisions()[-1]:
                _migrate(connection)
    except exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        refusal = UnavailableError if isinstance(error, exc.OperationalError) else InvalidInputError
        raise refusal(f"The database cannot be opened: {cause}.") from None


def _use_write_ahead_log(connection: Connection) -> None:
    """Lets readers run beside the writer. SQLite does not wait for the lock that this switch needs."""
    for attempts_left in range(100, -1, -1):
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except exc.OperationalError as error:
            if not attempts_left or "locked" not in str(error.orig):
                raise
            time.sleep(0.05)


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    connection.detach()  # Its settings below must not return to the pool.
    if connection.dialect.name == "sqlite":
        # SQLite alters a table by dropping it, which would cascade to the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {MIGRATION_WAIT_MS}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SET lock_timeout = {MIGRATION_WAIT_MS}")
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()
