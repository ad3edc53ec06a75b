"""Removing an account, and handing its work to a colleague."""

from sqlalchemy import Connection, delete, func, select, update

from eigenwalker.accounts.researchers import Researcher, find_researcher
from eigenwalker.db.database import Database
from eigenwalker.db.tables.accounts import researchers
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies, study_shares
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.text import counted


def holdings(connection: Connection, researcher: Researcher) -> str | None:
    """Such as "2 studies and 1 set", or None for an account that owns nothing."""
    owned = []
    for table, nouns in ((studies, ("study", "studies")), (walker_sets, ("set", "sets"))):
        if count := connection.scalar(select(func.count()).where(table.c.owner_id == researcher.id)):
            owned.append(counted(count, *nouns))
    return " and ".join(owned) or None


def remove_account(database: Database, researcher: Researcher, heir_name: str | None) -> str | None:
    """With its sign-ins, tokens, invitations and uploads. Returns the `holdings` that went to the heir."""
    with database.write() as connection:
        heir = find_researcher(connection, heir_name) if heir_name else None
        if heir == researcher:
            raise InvalidInputError("The work must go to another account than the removed one.", field="to")
        # Held, so that neither account gains a study or goes away meanwhile.
        both = select(researchers.c.id).where(researchers.c.id.in_([researcher.id, (heir or researcher).id]))
        connection.execute(both.order_by(researchers.c.id).with_for_update())
        owned = holdings(connection, researcher)
        if heir is not None:
            _hand_over(connection, researcher, find_researcher(connection, heir.name))
        elif owned:
            raise ConflictError(f"{researcher.name} owns {owned}: name who takes them over.", field="to")
        connection.execute(delete(researchers).where(researchers.c.id == researcher.id))
    return owned


def _hand_over(connection: Connection, owner: Researcher, heir: Researcher) -> None:
    owned = select(studies.c.id).where(studies.c.owner_id == owner.id)
    needless = (study_shares.c.researcher_id == heir.id) & study_shares.c.study_id.in_(owned)
    connection.execute(delete(study_shares).where(needless))
    for table in (walker_sets, studies):
        connection.execute(update(table).where(table.c.owner_id == owner.id).values(owner_id=heir.id))
