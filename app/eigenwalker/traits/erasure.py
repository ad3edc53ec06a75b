"""Erasing a session for a rater who asks a researcher to."""

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from sqlalchemy import Connection, select

from eigenwalker.accounts.rights import may, require
from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import scales, sessions
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import InvalidInputError, NotFoundError
from eigenwalker.sessions.counting import erase_sessions

ID_LENGTH = 22


@dataclass(frozen=True)
class Erasable:
    """Enough for a researcher to tell that it is the right session."""

    id: int
    public_id: str
    created_at: datetime
    study: str | None
    traits: list[str]


def _possible_ids(pasted: str) -> set[str]:
    """A link may come in a sentence, in brackets, broken over lines or wrapped by a mail filter."""
    text = unquote(pasted)
    words = re.findall(r"[\w-]+", f"{text} {''.join(text.split())}", re.ASCII)
    return {word[:ID_LENGTH] for word in words}


def find_erasable(connection: Connection, researcher_id: int | None, link_or_id: str) -> Erasable:
    ids = _possible_ids(link_or_id)
    found = connection.execute(
        select(*sessions.c["id", "public_id", "created_at", "study_id"], studies.c.title)
        .outerjoin_from(sessions, studies)
        .where(sessions.c.public_id.in_(ids))
    ).all()
    if len(found) > 1:
        raise InvalidInputError("These are several sessions' links; give one at a time.", field="session")
    if not found:
        raise NotFoundError(
            "No session has this id: it is mistyped, or has been erased or has expired."
            if any(len(each) == ID_LENGTH for each in ids)
            else f"This holds no session's id, which has {ID_LENGTH} characters; is the link cut short?",
            field="session",
        )
    row = found[0]
    if row.study_id is not None and not may(connection, researcher_id, "see study", row.study_id):
        raise NotFoundError("This session is in a colleague's study; ask them to erase it.", field="session")
    require(connection, researcher_id, "erase session", row.id)
    traits = select(scales.c.attribute).where(scales.c.session_id == row.id).order_by(scales.c.scale)
    return Erasable(row.id, row.public_id, row.created_at, row.title, list(connection.scalars(traits)))


def erase_session(database: Database, researcher_id: int | None, link_or_id: str) -> None:
    with database.read() as connection:
        session = find_erasable(connection, researcher_id, link_or_id)
    with database.write() as connection:
        erase_sessions(connection, sessions.c.id == session.id)
