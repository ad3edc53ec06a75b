"""Telling when a name's password is being guessed at, and which browsers are its owner's."""

import hmac
from datetime import timedelta

from sqlalchemy import Connection, delete, select

from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import now
from eigenwalker.db.tables.accounts import password_attempts, researchers
from eigenwalker.text import fold
from eigenwalker.tokens import new_token, token_hash

MAX_ATTEMPTS = 10
WINDOW_MINUTES = 10


def _key(name: str) -> str:
    # People type their password into the name field by mistake.
    return token_hash(fold(name))


def count_attempt(database: Database, name: str) -> bool:
    """Whether it is one too many. All workers count together, and before the password is checked."""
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
    return bool(attempts > MAX_ATTEMPTS)


def forget_attempts(connection: Connection, name: str) -> None:
    connection.execute(delete(password_attempts).where(password_attempts.c.name_hash == _key(name)))


def browser_mark(database: Database, name: str, nonce: str | None = None) -> str:
    """For a browser that has signed in as this name to keep. It opens nothing, and ends with the password."""
    key = fold(name).replace("\0", "")  # Postgres cannot even look for a NUL.
    with database.read() as connection:
        secret = connection.scalar(select(researchers.c.password_hash).where(researchers.c.name_key == key))
    nonce = nonce or new_token()
    return f"{nonce}.{hmac.new((secret or new_token()).encode(), nonce.encode(), 'sha256').hexdigest()}"


def knows_browser(database: Database, name: str, mark: str) -> bool:
    expected = browser_mark(database, name, mark.partition(".")[0])
    return hmac.compare_digest(mark.encode(), expected.encode())
