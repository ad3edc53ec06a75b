"""Backing up and restoring a whole installation. A backup is a SQLite database, whichever it came from."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Column, Connection, MetaData, String, Table, delete, exc, func, select, text
from sqlalchemy.types import NullType

from eigenwalker.db.bulk import insert_rows
from eigenwalker.db.database import Database
from eigenwalker.db.migrate import open_database, stored_revision
from eigenwalker.db.schema import all_tables
from eigenwalker.db.tables.accounts import researchers
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import ConflictError, InvalidInputError

Progress = Callable[[str], object]
RowCounts = dict[str, int]


def back_up(database: Database, path: Path, progress: Progress = str) -> RowCounts:
    """Writes one moment of the database to a new file, which appears only once it has been verified."""
    if path.exists():
        raise ConflictError(f"{path} exists already; choose another name.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with closing(open_database(_sqlite(draft))) as backup:
            with database.snapshot() as source, backup.write() as target:
                counts = _copy(source, target, progress)
            with backup.read() as target:
                # One file that can be read from a read-only disk.
                target.exec_driver_sql("PRAGMA journal_mode = DELETE")
        draft.replace(path)
    return counts


def restore(database: Database, path: Path, *, replace: bool = False, progress: Progress = str) -> RowCounts:
    """Makes the database equal to the backup, wholly or not at all."""
    tables = all_tables().sorted_tables
    with _opened_copy(path) as backup, backup.snapshot() as source, database.write() as target:
        if not database.is_sqlite:
            target.execute(text(f"LOCK TABLE {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE"))
        if not replace and _is_in_use(target):
            raise ConflictError(
                "This installation holds data; restore into a new one, or give --replace to lose it."
            )
        for table in reversed(tables):
            target.execute(delete(table))
        counts = _copy(source, target, progress)
        if not database.is_sqlite:
            _continue_numbering(target)
    return counts


def _sqlite(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


@contextmanager
def _opened_copy(path: Path) -> Iterator[Database]:
    """A backup from an earlier release is migrated, so work on a copy of it."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "backup")))
        # A database file that is in use, or whose server was killed, has its newest ratings in this one.
        if (log := path.with_name(f"{path.name}-wal")).exists():
            shutil.copyfile(log, Path(folder, "backup-wal"))
        if not _is_sound(copy):
            raise InvalidInputError(f"{path} is not an Eigenwalker backup, or it is damaged.")
        with closing(open_database(_sqlite(copy))) as backup:
            yield backup


def _is_sound(path: Path) -> bool:
    try:
        with closing(Database(_sqlite(path))) as unchecked, unchecked.engine.connect() as connection:
            return bool(stored_revision(connection)) and connection.scalar(text("PRAGMA quick_check")) == "ok"
    except exc.DatabaseError:
        return False


def _is_in_use(connection: Connection) -> bool:
    # Every installation has the built-in set.
    unused = ((sessions, 0), (researchers, 0), (studies, 0), (walker_sets, 1))
    return any(connection.execute(select(table.c.id).offset(most).limit(1)).first() for table, most in unused)


def _rows(connection: Connection, table: Table) -> Iterator[tuple[Any, ...]]:
    # Postgres sorts text by language unless told to sort by bytes, as SQLite does.
    by_bytes = connection.dialect.name == "postgresql"
    keys = table.primary_key.columns or table.c
    order = (key.collate("C") if by_bytes and isinstance(key.type, String) else key for key in keys)
    statement = select(table).order_by(*(key if table.primary_key else key.nulls_first() for key in order))
    with connection.execute(statement, execution_options={"yield_per": 2000}) as result:
        for part in result.partitions():
            yield from map(tuple, part)


def _as_stored(table: Table) -> Table:
    """Without its types, so that values pass between two SQLite files unconverted, which is much faster."""
    columns = (Column(column.name, NullType, primary_key=column.primary_key) for column in table.c)
    return Table(table.name, MetaData(), *columns)


def _copy(source: Connection, target: Connection, progress: Progress) -> RowCounts:
    counts, tables = {}, all_tables().sorted_tables
    for table in map(_as_stored, tables) if source.dialect.name == target.dialect.name else tables:
        progress(f"Copying {table.name}")
        insert_rows(target, table, _rows(source, table))
        progress(f"Verifying {table.name}")
        counts[table.name] = 0
        for original, copied in zip_longest(_rows(source, table), _rows(target, table)):
            if original != copied:
                raise ConflictError(
                    f"The copy of {table.name} differs from the original, so nothing was kept."
                )
            counts[table.name] += 1
    return counts


def _continue_numbering(connection: Connection) -> None:
    for table in all_tables().sorted_tables:
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            connection.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))
