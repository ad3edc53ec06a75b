"""Start-up: what the server, every command and the Python API do before anything else."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from eigenwalker.db.database import SQLITE_FILE, Database, database_url
from eigenwalker.db.migrate import open_database, stored_revision
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sets.store import BUILT_IN_NAME, is_published, store_set
from eigenwalker.settings import Settings


@contextmanager
def open_installation(settings: Settings | None = None) -> Iterator[Database]:
    """The database that the settings name, migrated and holding the built-in set."""
    with closing(open_database(database_url(settings or Settings()))) as database:
        store_built_in(database)
        yield database


def _exists(settings: Settings) -> bool:
    if not settings.database_url:
        return (settings.data_dir / SQLITE_FILE).is_file()
    url = database_url(settings)
    if url.get_backend_name() == "sqlite":
        return Path(url.database or "").is_file()
    with closing(Database(url)) as database, database.read() as connection:
        return stored_revision(connection) is not None


@contextmanager
def open_existing(settings: Settings | None = None, *, or_empty: bool = False) -> Iterator[Database]:
    """For whatever only reads or changes: a mistyped setting must not make a new installation.

    Where there is none, `or_empty` gives a throwaway one, for work that the built-in set is enough for.
    """
    settings = settings or Settings()
    with ExitStack() as stack:
        if not _exists(settings):
            if not or_empty:
                where = "at EIGENWALKER_DATABASE_URL" if settings.database_url else f"in {settings.data_dir}"
                raise NotFoundError(f"There is no installation {where}; `eigenwalker serve` would make one.")
            settings = Settings(data_dir=Path(stack.enter_context(TemporaryDirectory())), database_url="")
        yield stack.enter_context(open_installation(settings))


def store_built_in(database: Database) -> None:
    """Stored like any other set, so that its ratings keep their meaning when a release rebuilds it."""
    with database.read() as connection:
        if is_published(connection, built_in().digest):
            return
    with database.write() as connection:
        store_set(connection, built_in(), BUILT_IN_NAME, published=True)
