"""Which sets there are, and who may use or change each.

A set without an owner was built on the command line, and belongs to all of the installation's researchers.
"""

from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from eigenwalker.db.tables.sets import set_origins, walker_sets
from eigenwalker.errors import ConflictError, ForbiddenError, NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sets.store import NO_SUCH_SET, load_set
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

    def belongs_to(self, researcher_id: int) -> bool:
        return not self.built_in and self.owner_id in (None, researcher_id)


def _entries(connection: Connection, *conditions: ColumnElement[bool]) -> list[SetEntry]:
    columns = [walker_sets.c[field.name] for field in fields(SetEntry)]
    query = select(*columns).where(*conditions).order_by(~walker_sets.c.built_in, walker_sets.c.created_at)
    return [SetEntry(*row) for row in connection.execute(query)]


def sees_set(researcher_id: int | None) -> ColumnElement[bool]:
    """A condition on `walker_sets`. None sees only the published sets and those without an owner."""
    owner = walker_sets.c.owner_id
    return walker_sets.c.published | owner.is_(None) | (owner == researcher_id)


def all_sets(connection: Connection, *among: ColumnElement[bool]) -> list[SetEntry]:
    """The built-in set first. That of an earlier release is listed nowhere, but its id still works."""
    return _entries(connection, ~walker_sets.c.built_in | (walker_sets.c.id == built_in().digest), *among)


def published_sets(connection: Connection) -> list[SetEntry]:
    return all_sets(connection, walker_sets.c.published)


def usable_sets(connection: Connection, researcher_id: int | None) -> list[SetEntry]:
    return all_sets(connection, sees_set(researcher_id))


def usable_entry(connection: Connection, researcher_id: int | None, set_id: str) -> SetEntry:
    """Another researcher's private set is as good as missing."""
    for entry in _entries(connection, walker_sets.c.id == set_id, sees_set(researcher_id)):
        return entry
    raise NotFoundError(NO_SUCH_SET, field="set")


def usable_set(connection: Connection, researcher_id: int | None, set_id: str) -> WalkerSet:
    return load_set(connection, usable_entry(connection, researcher_id, set_id).id)


def own_entry(connection: Connection, researcher_id: int, set_id: str) -> SetEntry:
    entry = usable_entry(connection, researcher_id, set_id)
    if not entry.belongs_to(researcher_id):
        raise ForbiddenError(f"Only a set's owner may do this, and {entry.name!r} is not yours.")
    return entry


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


def people(connection: Connection, set_id: str) -> dict[str, str]:
    """Who each walker is, by walker id. For the set's owner only, even after it is published."""
    return connection.scalar(select(set_origins.c.people).where(set_origins.c.set_id == set_id)) or {}
