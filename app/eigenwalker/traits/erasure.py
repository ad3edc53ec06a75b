"""Erasing a session for a rater who asks a researcher to."""

import re

from sqlalchemy import delete, or_, select

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import NotFoundError

# The id is the last part of the path in each of a session's links.
_ID_IN_LINK = re.compile(r"(?:[^?#]*/)?([\w-]{1,64})/?(?:[?#].*)?", re.ASCII)


def erase_session(database: Database, researcher_id: int | None, link_or_id: str) -> None:
    """Any researcher may erase a public visit, but a study's session only one who may see that study."""
    found = _ID_IN_LINK.fullmatch(link_or_id.strip())
    own_studies = select(studies.c.id).where(allowed(researcher_id, "see study"))
    erasing = delete(sessions).where(
        sessions.c.public_id == (found[1] if found else ""),
        or_(sessions.c.study_id.is_(None), sessions.c.study_id.in_(own_studies)),
    )
    with database.write() as connection:
        if not connection.execute(erasing).rowcount:
            raise NotFoundError("No session has this link or id; it may have been erased.", field="session")
