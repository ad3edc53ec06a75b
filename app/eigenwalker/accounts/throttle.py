"""A limit on password attempts for each name. It is kept in the database, so all workers share it."""

from datetime import timedelta

from sqlalchemy import Connection, delete

from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import now
from eigenwalker.db.tables.accounts import password_attempts
from eigenwalker.errors import RateLimitedError
from eigenwalker.text import fold
from eigenwalker.tokens import token_hash

MAX_ATTEMPTS = 10
WINDOW_MINUTES = 10


def _key(name: str) -> str:
    # People type their password into the name field by mistake.
    return token_hash(fold(name))


def count_attempt(database: Database, name: str) -> None:
    """Counted before the password is checked, so that parallel attempts cannot slip through."""
    over = password_attempts.c.first_at <= now() - timedelta(minutes=WINDOW_MINUTES)
    with database.write() as connection:
        connection.execute(delete(password_attempts).where(over))
        attempts = connection.execute(
            upsert(connection, password_attempts)
            .values(name_hash=_key(name), attempts=1, first_at=now())
            .on_conflict_do_update(
                index_elements=["name_hash"], set_={"attempts": password_attempts.c.attempts + 1}
            )
            .returning(password_attempts.c.attempts)
        ).scalar_one()
    if attempts > MAX_ATTEMPTS:
        raise RateLimitedError(f"Too many wrong passwords for this name; wait {WINDOW_MINUTES} minutes.")


def forget_attempts(connection: Connection, name: str) -> None:
    connection.execute(delete(password_attempts).where(password_attempts.c.name_hash == _key(name)))
