"""Researchers' accounts."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from eigenwalker.accounts.credentials import CredentialKind, is_valid, issue
from eigenwalker.accounts.passwords import hash_password, matches
from eigenwalker.accounts.throttle import forget_attempts
from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import now
from eigenwalker.db.tables.accounts import credentials, researchers
from eigenwalker.errors import ConflictError, NotFoundError, UnauthorizedError
from eigenwalker.text import fold
from eigenwalker.validation import checked_name

_INVITATIONS: tuple[CredentialKind, ...] = ("invitation", "first_account")
_RESEARCHERS = select(researchers.c.id, researchers.c.name)


@dataclass(frozen=True)
class Researcher:
    id: int
    name: str


def all_researchers(connection: Connection) -> list[Researcher]:
    return [Researcher(*row) for row in connection.execute(_RESEARCHERS.order_by(researchers.c.name_key))]


def find_researcher(connection: Connection, name: str) -> Researcher:
    row = connection.execute(_RESEARCHERS.where(researchers.c.name_key == fold(checked_name(name)))).first()
    if row is None:
        raise NotFoundError(f"There is no account named {name!r}.", field="name")
    return Researcher(*row)


def holder_of(connection: Connection, token: str, kind: CredentialKind) -> Researcher | None:
    row = connection.execute(_RESEARCHERS.join(credentials).where(is_valid(token, kind))).first()
    return None if row is None else Researcher(*row)


def first_account_invitation(database: Database) -> str | None:
    """A token for making the first account, or None if there is one."""
    with database.read() as connection:
        if all_researchers(connection):
            return None
    return issue(database, "first_account", None)


def require_invitation(connection: Connection, token: str) -> int:
    """Returns its row's id, and in a transaction holds the row."""
    found = select(credentials.c.id).where(is_valid(token, *_INVITATIONS)).with_for_update()
    invitation_id: int | None = connection.scalar(found)
    if invitation_id is None:
        raise NotFoundError("This link has been used or has expired; ask for a new one.")
    return invitation_id


def create_account(database: Database, name: str, password: str, invitation: str | None = None) -> Researcher:
    """An `invitation` must be valid, and is used up."""
    name, password_hash = checked_name(name), hash_password(password)
    with database.write() as connection:
        if invitation is not None:
            used = require_invitation(connection, invitation)
            connection.execute(delete(credentials).where(credentials.c.id == used))
        connection.execute(delete(credentials).where(credentials.c.kind == "first_account"))
        researcher_id = connection.scalar(
            upsert(connection, researchers)
            .values(name=name, name_key=fold(name), password_hash=password_hash, created_at=now())
            .on_conflict_do_nothing()
            .returning(researchers.c.id)
        )
        if researcher_id is None:
            raise ConflictError(f"There is already an account named {name!r}.", field="name")
    return Researcher(researcher_id, name)


def authenticate(database: Database, name: str, password: str) -> Researcher:
    name = checked_name(name)
    with database.read() as connection:
        row = connection.execute(select(researchers).where(researchers.c.name_key == fold(name))).first()
    if not matches(None if row is None else row.password_hash, password) or row is None:
        raise UnauthorizedError("The name or the password is wrong.", field="password")
    with database.write() as connection:
        forget_attempts(connection, name)
    return Researcher(row.id, row.name)


def set_password(database: Database, researcher: Researcher, password: str) -> None:
    """Also revokes the account's sign-ins, API tokens and invitations, which an intruder may have made."""
    password_hash = hash_password(password)
    with database.write() as connection:
        connection.execute(
            update(researchers).where(researchers.c.id == researcher.id).values(password_hash=password_hash)
        )
        connection.execute(delete(credentials).where(credentials.c.researcher_id == researcher.id))
        forget_attempts(connection, researcher.name)
