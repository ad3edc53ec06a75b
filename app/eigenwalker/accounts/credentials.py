"""Sign-ins, API tokens and invitations: secrets that are shown once and can be revoked."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, insert, select

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now, unexpired
from eigenwalker.db.tables.accounts import credentials
from eigenwalker.tokens import new_token, token_hash

CredentialKind = Literal["sign_in", "api_token", "invitation", "first_account"]

LIFETIMES: dict[CredentialKind, timedelta] = {"sign_in": timedelta(days=14), "invitation": timedelta(days=7)}


def issue(database: Database, kind: CredentialKind, researcher_id: int | None, label: str = "") -> str:
    token, issued = new_token(), now()
    with database.write() as connection:
        connection.execute(delete(credentials).where(credentials.c.expires_at <= issued))
        connection.execute(
            insert(credentials).values(
                kind=kind,
                token_hash=token_hash(token),
                researcher_id=researcher_id,
                label=label,
                created_at=issued,
                expires_at=issued + LIFETIMES[kind] if kind in LIFETIMES else None,
            )
        )
    return token


def is_valid(token: str, *kinds: CredentialKind) -> ColumnElement[bool]:
    """A condition on `credentials` that picks this token's row."""
    return and_(
        credentials.c.token_hash == token_hash(token), credentials.c.kind.in_(kinds), unexpired(credentials)
    )


def credentials_of(connection: Connection, researcher_id: int) -> Sequence[Row[Any]]:
    theirs = select(credentials).where(credentials.c.researcher_id == researcher_id, unexpired(credentials))
    return connection.execute(theirs.order_by(credentials.c.id.desc())).all()


def revoke(database: Database, researcher_id: int, credential_id: int) -> None:
    with database.write() as connection:
        connection.execute(
            delete(credentials).where(
                credentials.c.researcher_id == researcher_id, credentials.c.id == credential_id
            )
        )


def sign_out(database: Database, token: str) -> None:
    with database.write() as connection:
        connection.execute(delete(credentials).where(is_valid(token, "sign_in")))
