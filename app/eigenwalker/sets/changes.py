"""Adding, publishing and deleting sets. Whether the caller may do so is for the caller to check."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, func, insert, select, update

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.bulk import delete_sessions
from eigenwalker.db.database import Database
from eigenwalker.db.facts import set_fact
from eigenwalker.db.tables.accounts import researchers
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.db.tables.sets import set_origins, walker_sets
from eigenwalker.db.tables.site import site_facts
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import ConflictError
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sets.attributes import find_attribute
from eigenwalker.sets.catalogue import SetEntry, require_free_name
from eigenwalker.sets.store import VISITOR_SET, attribute_names, load_set, store_set, visitor_set
from eigenwalker.settings import Settings
from eigenwalker.validation import checked_name

# A visit ends only once this many walkers are rated.
MIN_WALKERS_FOR_VISITORS = 20


def new_name(connection: Connection, name: str, owner_id: int | None) -> str:
    """The name as it will be stored, if it is valid and free."""
    name = checked_name(name)
    require_free_name(connection, name, owner_id)
    return name


def add_set(
    connection: Connection,
    name: str,
    owner_id: int | None,
    walker_set: WalkerSet,
    people: dict[str, str],
    log: bytes,
) -> None:
    """Stores a private set with what `sets.building` knows of its origin."""
    store_set(connection, walker_set, new_name(connection, name, owner_id), owner_id)
    connection.execute(insert(set_origins).values(set_id=walker_set.digest, people=people, log=log))


def report_file(settings: Settings, set_id: str) -> Path:
    """Where the command line puts a set's quality report unless it is told otherwise."""
    return settings.data_dir / "reports" / f"{set_id}.html"


def _change(connection: Connection, entry: SetEntry, **values: object) -> None:
    connection.execute(update(walker_sets).where(walker_sets.c.id == entry.id).values(values))


def publish(database: Database, entry: SetEntry, attributes: Iterable[str] = ()) -> list[str]:
    """With exactly these attributes, also if it is published already. Returns them as the set spells them."""
    _refuse_built_in(entry, "changed")
    with database.read() as connection:
        known = attribute_names(load_set(connection, entry.id))
    chosen = sorted({name if name in known else find_attribute(known, name) for name in attributes})
    with database.write() as connection:
        _change(connection, entry, published=True, public_attributes=chosen)
    return chosen


def unpublish(database: Database, entry: SetEntry) -> None:
    """Visitors who rate the set go back to the built-in one."""
    _refuse_built_in(entry, "made private")
    with database.write() as connection:
        owners = set(connection.scalars(select(studies.c.owner_id).where(studies.c.set_id == entry.id)))
        if entry.owner_id is not None and owners - {entry.owner_id}:
            raise ConflictError(f"Other researchers' studies use {entry.name!r}, so it must stay published.")
        _change(connection, entry, published=False, public_attributes=None)
        _withdraw_from_visitors(connection, entry)


def make_default(database: Database, entry: SetEntry) -> None:
    """Makes this the set that visitors rate from now on. Visits under way keep theirs."""
    if entry.n_walkers < MIN_WALKERS_FOR_VISITORS:
        raise ConflictError(
            f"Visitors rate at least {MIN_WALKERS_FOR_VISITORS} walkers, and {entry.name!r} has "
            f"{entry.n_walkers}: build a set that adds them to the built-in walkers."
        )
    with database.read() as connection:
        Space.of(load_set(connection, entry.id))  # Refuses walkers that are all alike.
    with database.write() as connection:
        if entry.built_in:  # Not by its id, which a later release may change.
            connection.execute(delete(site_facts).where(site_facts.c.name == VISITOR_SET))
            return
        # Held, so that the set is neither deleted nor made private before this is stored.
        published = select(walker_sets.c.published).where(walker_sets.c.id == entry.id)
        if not connection.scalar(published.with_for_update()):
            raise ConflictError(f"Visitors rate only published sets: publish {entry.name!r} first.")
        set_fact(connection, VISITOR_SET, entry.id)


@dataclass(frozen=True)
class StudyUse:
    title: str
    owner: str | None
    n_sessions: int
    n_ratings: int


@dataclass(frozen=True)
class Consequences:
    """What is deleted with a set. Visits are sessions outside any study."""

    studies: list[StudyUse]
    n_visits: int
    n_visit_ratings: int
    rated_by_visitors: bool

    @property
    def n_ratings(self) -> int:
        return self.n_visit_ratings + sum(study.n_ratings for study in self.studies)

    @property
    def outline(self) -> str:
        """Changes with a new study or a new session, but not with each rating of one under way."""
        return "-".join(str(count) for count in (self.n_visits, *(use.n_sessions for use in self.studies)))


def consequences(connection: Connection, entry: SetEntry) -> Consequences:
    counted = connection.execute(
        select(sessions.c.study_id, func.count(sessions.c.id.distinct()), func.count(answers.c.trial))
        .outerjoin_from(sessions, answers)
        .where(sessions.c.set_id == entry.id)
        .group_by(sessions.c.study_id)
    )
    counts = {study_id: (n_sessions, n_ratings) for study_id, n_sessions, n_ratings in counted}
    using = connection.execute(
        select(studies.c.id, studies.c.title, researchers.c.name)
        .outerjoin(researchers, researchers.c.id == studies.c.owner_id)
        .where(studies.c.set_id == entry.id)
        .order_by(studies.c.id)
    )
    return Consequences(
        [StudyUse(row.title, row.name, *counts.get(row.id, (0, 0))) for row in using],
        *counts.get(None, (0, 0)),
        rated_by_visitors=visitor_set(connection).digest == entry.id,
    )


def require_deletable(connection: Connection, entry: SetEntry, researcher_id: int | None = None) -> None:
    """Nobody deletes with a set a study that they could not delete by itself."""
    _refuse_built_in(entry, "deleted")
    others = select(researchers.c.name).join(studies, studies.c.owner_id == researchers.c.id).distinct()
    using = others.where(studies.c.set_id == entry.id, ~allowed(researcher_id, "manage study"))
    if names := sorted(connection.scalars(using)):
        raise ConflictError(
            f"Studies of {', '.join(names)} use {entry.name!r}, so it cannot be deleted until they are."
        )


def delete_set(
    database: Database, settings: Settings, entry: SetEntry, researcher_id: int | None = None
) -> None:
    # First nobody new may come to it: no visitor, no participant and no colleague's study.
    with database.write() as connection:
        _change(connection, entry, published=False, public_attributes=None)
        require_deletable(connection, entry, researcher_id)
        _withdraw_from_visitors(connection, entry)
        connection.execute(update(studies).where(studies.c.set_id == entry.id).values(is_open=False))
    delete_sessions(database, sessions.c.set_id == entry.id)
    with database.write() as connection:
        connection.execute(delete(walker_sets).where(walker_sets.c.id == entry.id))
    report_file(settings, entry.id).unlink(missing_ok=True)


def _withdraw_from_visitors(connection: Connection, entry: SetEntry) -> None:
    chosen = (site_facts.c.name == VISITOR_SET) & (site_facts.c.value == entry.id)
    connection.execute(delete(site_facts).where(chosen))


def _refuse_built_in(entry: SetEntry, what: str) -> None:
    if entry.built_in:
        raise ConflictError(f"The built-in set cannot be {what}.")
