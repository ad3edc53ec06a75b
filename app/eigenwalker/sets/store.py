"""Walker sets in the database."""

from collections import OrderedDict
from dataclasses import replace
from functools import lru_cache

from sqlalchemy import Connection, select

from eigenwalker.db.database import upsert
from eigenwalker.db.facts import get_fact
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in, values_by_attribute
from eigenwalker.i18n import _

VISITOR_SET = "visitor_set"
BUILT_IN_NAME = "Built-in"
CACHED_SETS = 8
SOURCE = "source"
NO_SUCH_SET = _("There is no such walker set.")

# Keyed by digest, so an entry is right for every database that has the set.
_loaded: OrderedDict[str, WalkerSet] = OrderedDict()


def store_set(
    connection: Connection,
    walker_set: WalkerSet,
    name: str,
    owner_id: int | None = None,
    *,
    published: bool = False,
) -> None:
    statement = upsert(connection, walker_sets).values(
        id=walker_set.digest,
        name=name,
        owner_id=owner_id,
        published=published,
        built_in=walker_set is built_in(),
        n_walkers=len(walker_set),
        created_at=now(),
        content=walker_set.to_json(),
    )
    connection.execute(statement.on_conflict_do_nothing())


def load_set(connection: Connection, set_id: str) -> WalkerSet:
    """The set with this digest. Whether the caller may see it is for the caller to check."""
    if set_id == built_in().digest:
        return built_in()
    walker_set = _loaded.pop(set_id, None)
    if walker_set is None:
        content = connection.scalar(select(walker_sets.c.content).where(walker_sets.c.id == set_id))
        if content is None:
            raise NotFoundError(NO_SUCH_SET)
        walker_set = WalkerSet.from_json(content)
    _loaded[set_id] = walker_set
    if len(_loaded) > CACHED_SETS:
        _loaded.popitem(last=False)
    return walker_set


def is_published(connection: Connection, set_id: str) -> bool:
    return bool(connection.scalar(select(walker_sets.c.published).where(walker_sets.c.id == set_id)))


def attribute_names(walker_set: WalkerSet) -> list[str]:
    """What an owner can choose to publish: the manifest's columns, of which the source is one."""
    has_source = any(walker.source for walker in walker_set.walkers)
    return [*values_by_attribute(walker_set.walkers), *[SOURCE] * has_source]


@lru_cache(maxsize=CACHED_SETS)
def _keeping(walker_set: WalkerSet, names: frozenset[str]) -> WalkerSet:
    """The same set, under the same id, without any other attribute."""
    kept = WalkerSet(
        tuple(
            replace(
                walker,
                source=walker.source if SOURCE in names else "",
                attributes={name: value for name, value in walker.attributes.items() if name in names},
            )
            for walker in walker_set.walkers
        )
    )
    vars(kept)["digest"] = walker_set.digest
    return kept


def load_public_part(connection: Connection, set_id: str) -> WalkerSet:
    """The set with only the attributes that its owner has published."""
    chosen = select(*walker_sets.c["built_in", "public_attributes"]).where(walker_sets.c.id == set_id)
    row = connection.execute(chosen).first()
    if row is None:
        raise NotFoundError(NO_SUCH_SET)
    walker_set = load_set(connection, set_id)
    return walker_set if row.built_in else _keeping(walker_set, frozenset(row.public_attributes or ()))


def load_published_set(connection: Connection, set_id: str) -> WalkerSet:
    """A set as anyone may see it. A private one is as good as missing."""
    if not is_published(connection, set_id):
        raise NotFoundError(NO_SUCH_SET)
    return load_public_part(connection, set_id)


def visitor_set(connection: Connection) -> WalkerSet:
    """The set that public visitors rate, as they may see it."""
    chosen = get_fact(connection, VISITOR_SET)
    return built_in() if chosen is None else load_public_part(connection, chosen)
