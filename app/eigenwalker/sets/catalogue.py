"""Which sets there are, and what a researcher gets to see of each."""

from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from eigenwalker.accounts.rights import Action, allowed, may, require
from eigenwalker.db.tables.sets import set_origins, walker_sets
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sets.store import NO_SUCH_SET, load_public_part, load_set
from eigenwalker.text import fold


@dataclass(frozen=True)
class SetEntry:
    id: str
    name: str
    n_walkers: int
    published: bool
    built_in: bool
    owner_id: int | None
    created_at: datetime
    public_attributes: list[str] | None


def _entries(connection: Connection, *conditions: ColumnElement[bool]) -> list[SetEntry]:
    columns = [walker_sets.c[field.name] for field in fields(SetEntry)]
    query = select(*columns).where(*conditions).order_by(~walker_sets.c.built_in, walker_sets.c.created_at)
    return [SetEntry(*row) for row in connection.execute(query)]


def all_sets(connection: Connection, *among: ColumnElement[bool]) -> list[SetEntry]:
    """The built-in set first. That of an earlier release is listed nowhere, but its id still works."""
    return _entries(connection, ~walker_sets.c.built_in | (walker_sets.c.id == built_in().digest), *among)


def published_sets(connection: Connection) -> list[SetEntry]:
    return all_sets(connection, walker_sets.c.published)


def usable_sets(connection: Connection, researcher_id: int | None) -> list[SetEntry]:
    return all_sets(connection, allowed(researcher_id, "use set"))


def entry_for(connection: Connection, researcher_id: int | None, action: Action, set_id: str) -> SetEntry:
    """Refuses a researcher who may not do this. Another's private set is as good as missing."""
    for entry in _entries(connection, walker_sets.c.id == set_id, allowed(researcher_id, "use set")):
        require(connection, researcher_id, action, set_id)
        return entry
    raise NotFoundError(NO_SUCH_SET, field="set")


def set_as_seen(connection: Connection, researcher_id: int | None, set_id: str) -> WalkerSet:
    """With only the attributes that this researcher may know."""
    load = load_set if may(connection, researcher_id, "inspect set", set_id) else load_public_part
    return load(connection, set_id)


def usable_set(connection: Connection, researcher_id: int | None, set_id: str) -> WalkerSet:
    return set_as_seen(connection, researcher_id, entry_for(connection, researcher_id, "use set", set_id).id)


def find_entry(connection: Connection, name_or_id: str, *among: ColumnElement[bool]) -> SetEntry:
    """Of the sets that meet the conditions `among`. The command line has none, and sees every set."""
    entries = all_sets(connection, *among)
    found = _entries(connection, walker_sets.c.id == name_or_id, *among) or [
        entry for entry in entries if fold(entry.name) == fold(name_or_id)
    ]
    if not found:
        names = ", ".join(repr(entry.name) for entry in entries)
        raise NotFoundError(f"There is no set {name_or_id!r}; the sets are {names}.", field="set")
    if len(found) > 1:
        ids = ", ".join(entry.id for entry in found)
        raise ConflictError(f"Several sets are named {name_or_id!r}: give one of the ids {ids}.", field="set")
    return found[0]


def find_set(connection: Connection, name_or_id: str) -> WalkerSet:
    return load_set(connection, find_entry(connection, name_or_id).id)


def require_free_name(connection: Connection, name: str, owner_id: int | None) -> None:
    """Only the owner's own names count, so that a refusal tells nothing about anyone else's sets."""
    for entry in all_sets(connection):
        if fold(entry.name) == fold(name) and (entry.built_in or entry.owner_id == owner_id):
            raise ConflictError(f"There is already a set named {entry.name!r}.", field="name")


def people(connection: Connection, set_id: str, researcher_id: int | None = None) -> dict[str, str]:
    """Who each walker is, by walker id. Empty for anyone but the set's owner, even after it is published."""
    known = select(set_origins.c.people).join(walker_sets).where(allowed(researcher_id, "inspect set"))
    return connection.scalar(known.where(set_origins.c.set_id == set_id)) or {}
