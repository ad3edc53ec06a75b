"""Start-up: what the server, every command and the Python API do before anything else."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from eigenwalker.db.database import Database, database_url
from eigenwalker.db.migrate import open_database
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sets.store import BUILT_IN_NAME, is_published, store_set
from eigenwalker.settings import Settings


@contextmanager
def open_installation(settings: Settings | None = None) -> Iterator[Database]:
    """The database that the settings name, migrated and holding the built-in set."""
    with closing(open_database(database_url(settings or Settings()))) as database:
        store_built_in(database)
        yield database


def store_built_in(database: Database) -> None:
    """Stored like any other set, so that its ratings keep their meaning when a release rebuilds it."""
    with database.read() as connection:
        if is_published(connection, built_in().digest):
            return
    with database.write() as connection:
        store_set(connection, built_in(), BUILT_IN_NAME, published=True)
