"""Backing up and restoring a whole installation. A backup is a SQLite database, whichever it came from."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Column,
    Connection,
    MetaData,
    String,
    Table,
    delete,
    exc,
    func,
    insert,
    select,
    text,
)
from sqlalchemy.types import NullType

from eigenwalker.db.bulk import insert_rows
from eigenwalker.db.database import Database
from eigenwalker.db.migrate import open_database, stored_revision
from eigenwalker.db.schema import SQLITE_NUMBERS, all_tables, last_number
from eigenwalker.db.tables.accounts import researchers
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import ConflictError, InvalidInputError

Progress = Callable[[str], object]
RowCounts = dict[str, int]

_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def back_up(database: Database, path: Path, progress: Progress = str) -> RowCounts:
    """Writes one moment of the database to a new file, which appears only once it has been verified."""
    if path.exists():
        raise ConflictError(f"{path} exists already; choose another name.")
    if not path.parent.is_dir():
        raise InvalidInputError(f"The folder {path.parent} does not exist.")
    with _scratch_folder(path.parent) as folder:
        draft = folder / "backup"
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
        return _copy(source, target, progress)


def _sqlite(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


@contextmanager
def _scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Another process deletes it as soon as this one lets go of their pipe, so even if this one is killed."""
    folder = tempfile.mkdtemp(prefix="eigenwalker-", dir=parent)
    command = [sys.executable, "-I", "-c", _SWEEPER, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        try:
            yield Path(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _opened_copy(path: Path) -> Iterator[Database]:
    """A backup from an earlier release is migrated, so work on a copy of it."""
    with _scratch_folder() as folder:
        copy = shutil.copyfile(path, folder / "backup")
        # A database file that is in use, or whose server was killed, has its newest ratings in this one.
        if (log := path.with_name(f"{path.name}-wal")).exists():
            shutil.copyfile(log, folder / "backup-wal")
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
    _continue_numbering(source, target)
    return counts


def _continue_numbering(source: Connection, target: Connection) -> None:
    """Exports name sessions by number, so one that either database has used never goes to a newcomer."""
    for table in all_tables().sorted_tables:
        key = table.autoincrement_column
        if key is None or not (last := max(last_number(source, key), last_number(target, key))):
            continue
        if target.dialect.name == "sqlite":
            target.execute(delete(SQLITE_NUMBERS).where(SQLITE_NUMBERS.c.name == table.name))
            target.execute(insert(SQLITE_NUMBERS).values(name=table.name, seq=last))
        else:
            target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, key.name), last)))
