"""One handle for SQLite and Postgres, with the same guarantees on both."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import orjson
from sqlalchemy import URL, Connection, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.interfaces import DBAPIConnection

from eigenwalker.errors import InvalidInputError, UnavailableError
from eigenwalker.i18n import _
from eigenwalker.settings import Settings

logger = logging.getLogger(__name__)

SQLITE_FILE = "eigenwalker.sqlite3"
OLDEST_SQLITE = (3, 35)  # For RETURNING.
LOCK_WAIT_S = 5
UNAVAILABLE = _("The database is not available right now; please try again.")

INSERTS: dict[str, Callable[[Table], sqlite.Insert | postgresql.Insert]] = {
    "sqlite": sqlite.insert,
    "postgresql": postgresql.insert,
}
_SESSION_SETUP = {
    "sqlite": (
        "PRAGMA foreign_keys = ON",
        "PRAGMA synchronous = FULL",
        "PRAGMA fullfsync = ON",  # On macOS, a plain fsync leaves the data in the drive's cache.
        "PRAGMA secure_delete = ON",
    ),
    # Compiling a query can take Postgres longer than running it.
    "postgresql": (f"SET lock_timeout = '{LOCK_WAIT_S}s'", "SET synchronous_commit = on", "SET jit = off"),
}
_CONNECT_ARGUMENTS: dict[str, dict[str, Any]] = {
    # Transactions are begun by hand, because the driver would not begin one for a read.
    "sqlite": {"timeout": LOCK_WAIT_S, "isolation_level": None},
    "postgresql": {"connect_timeout": LOCK_WAIT_S, "client_encoding": "utf8"},
}


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.data_dir / SQLITE_FILE))
    try:
        url = make_url(settings.database_url)
    except (exc.ArgumentError, ValueError):
        raise InvalidInputError("EIGENWALKER_DATABASE_URL is not a database URL.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise InvalidInputError("EIGENWALKER_DATABASE_URL must name a Postgres database or a SQLite file.")


class Database:
    """Open one with `db.migrate.open_database`, which also brings its tables up to date."""

    def __init__(self, url: URL) -> None:
        backend = url.get_backend_name()
        self.is_sqlite = backend == "sqlite"
        if self.is_sqlite and sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise UnavailableError(
                f"Eigenwalker needs SQLite {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or newer, and this Python "
                f"has {sqlite3.sqlite_version}: install a newer Python, or use Postgres."
            )
        self.engine = create_engine(
            url,
            connect_args=_CONNECT_ARGUMENTS[backend],
            pool_size=8,
            max_overflow=40 if self.is_sqlite else 8,
            pool_timeout=2 * LOCK_WAIT_S,
            pool_pre_ping=not self.is_sqlite,
            pool_use_lifo=True,
            hide_parameters=True,  # They would put tokens and identifiers in the log.
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
        )
        # The driver's own kind comes from `db.bulk`, which uses it directly.
        driver_failure = self.engine.dialect.loaded_dbapi.OperationalError
        self._failures = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, driver_failure)
        # SQLite's own waiting polls, which lets a busy writer starve the others.
        self._sqlite_turn = threading.Lock()

        @event.listens_for(self.engine, "connect")
        def set_up(connection: DBAPIConnection, record: object) -> None:
            cursor = connection.cursor()
            for statement in _SESSION_SETUP[backend]:
                cursor.execute(statement)
            connection.commit()

    def __reduce__(self) -> tuple[object, tuple[URL]]:
        """A job that takes the database along gets its process's own handle."""
        return _reopened, (self.engine.url,)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement sees what is committed when it starts."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except self._failures as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            logger.error("The database failed: %s", cause)
            raise UnavailableError(UNAVAILABLE) from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection that sees one moment throughout, without holding up writers."""
        with self.read() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            )
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, or undone if the block raises."""
        with self._turn(), self.read() as connection, connection.begin():
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self.is_sqlite:
            yield
            return
        if not self._sqlite_turn.acquire(timeout=LOCK_WAIT_S):
            raise UnavailableError(UNAVAILABLE)
        try:
            with self._alone_among_processes():
                yield
        finally:
            self._sqlite_turn.release()

    @contextmanager
    def _alone_among_processes(self) -> Iterator[None]:
        """Before 3.51.3, a checkpoint that overlaps another connection's commit can corrupt the file.

        That is SQLite's WAL-reset fault. A commit checkpoints after giving up SQLite's own lock, so both
        happen under the lock of a second, empty database, which works alike on every system.
        """
        with ExitStack() as held:
            try:
                lock = sqlite3.connect(f"{self.engine.url.database}-lock", LOCK_WAIT_S, isolation_level=None)
                held.callback(lock.close)
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                logger.error("The database failed: %s", error)
                raise UnavailableError(UNAVAILABLE) from error
            yield

    @contextmanager
    def between_writes(self) -> Iterator[Connection]:
        """A connection outside any transaction, which on SQLite all writers wait for."""
        with self._turn(), self.read() as connection:
            yield connection

    def close(self) -> None:
        # Disposing reaches only idle connections; one that a thread still holds is closed as it comes back.
        pool = self.engine.pool
        self.engine.dispose()
        event.listen(pool, "checkin", lambda driver, record: record.invalidate())


@cache
def _reopened(url: URL) -> Database:
    return Database(url)


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update` on either database."""
    return INSERTS[connection.dialect.name](table)
