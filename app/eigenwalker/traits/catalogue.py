"""From the scales that people typed to traits: what pools with what, in which direction, under what name."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, and_, distinct, func, select

from eigenwalker.db.tables.sessions import scales, sessions
from eigenwalker.db.tables.traits import summaries, trait_versions
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.conditions import CONDITION_WORDS, Condition
from eigenwalker.text import fold
from eigenwalker.traits.edits import Edits, Wording
from eigenwalker.traits.pool import NO_FILTERS, Pool

MAX_KEYS_NAMED = 2000


@dataclass(frozen=True, slots=True)
class Trait:
    """`keys` holds the keys of the scales that pool here, each with whether it runs against the trait."""

    id: str
    name: str
    low_label: str
    high_label: str
    set_id: str
    condition: Condition
    steps: int
    keys: Mapping[str, bool]
    hidden: bool
    published: bool
    n_raters: int = 0
    n_ratings: int = 0
    known_as: tuple[str, ...] = ()
    """The titles that it had before, and those of the traits that joined it."""

    def reverses(self, trait_key: str, flipped: bool) -> bool:
        """Whether a row of `scales` runs against the trait, so that its values must be `turned`."""
        return self.keys[trait_key] != flipped

    @property
    def wording(self) -> Wording:
        return Wording(self.name, self.low_label, self.high_label, self.keys[self.id])

    @property
    def title(self) -> str:
        return self.wording.title

    @property
    def is_shown(self) -> bool:
        """Whether researchers allow it in public."""
        return self.published and not self.hidden

    @property
    def condition_words(self) -> str | None:
        return CONDITION_WORDS.get(self.condition)

    def to_json(self) -> dict[str, Any]:
        names = ("id", "name", "low_label", "high_label", "condition", "steps", "n_raters", "n_ratings")
        return {name: getattr(self, name) for name in (*names, "hidden", "published")} | {"set": self.set_id}

    @property
    def order(self) -> tuple[int, str, str]:
        """Sorts the most rated first."""
        return -self.n_raters, self.name.casefold(), self.id


def first_scales(pool: Pool, keys: Collection[str] | None) -> dict[str, Row[Any]]:
    """Each key as it was worded by the first session in scope that rated it, whatever the filters."""
    first_session = (
        select(summaries.c.session_id)
        .where(summaries.c.trait_key == trait_versions.c.trait_key, pool.scope(summaries, repeats=True))
        .order_by(summaries.c.session_id)
        .limit(1)
        .correlate(trait_versions)
        .scalar_subquery()
    )
    rated = select(trait_versions.c.trait_key, first_session.label("session_id"))
    if keys is not None and len(keys) <= MAX_KEYS_NAMED:
        rated = rated.where(trait_versions.c.trait_key.in_(keys))
    firsts = rated.cte().prefix_with("MATERIALIZED")
    rows = pool.connection.execute(
        select(scales, sessions.c.set_id)
        .select_from(firsts)
        .join(sessions, sessions.c.id == firsts.c.session_id)
        .join(scales, and_(scales.c.session_id == sessions.c.id, scales.c.trait_key == firsts.c.trait_key))
        .order_by(scales.c.scale.desc())
    )
    return {row.trait_key: row for row in rows}


def describe(
    root: str, edits: Edits, firsts: Mapping[str, Row[Any]], n_raters: int = 0, n_ratings: int = 0
) -> Trait | None:
    """None if no session in scope has the trait. A researcher's wording comes before the first rater's."""
    members = edits.members(root)
    first = next((firsts[key] for key in members if key in firsts), None)
    if first is None:
        return None
    typed = Wording.of(first)._replace(flipped=first.flipped != members[first.trait_key])
    name, low, high, flipped = [typed, *edits.wordings(root)][-1]
    known_as = [Wording.of(firsts[key]) for key in members if key in firsts]
    known_as += (wording for key in members for wording in edits.wordings(key))
    return Trait(
        *(root, name, low, high, first.set_id, first.condition, first.steps),
        keys={key: against_root != flipped for key, against_root in members.items()},
        known_as=tuple(wording.title for wording in known_as),
        hidden=edits.latest(root, "hide") is not None,
        published=edits.latest(root, "publish") is not None,
        n_raters=n_raters,
        n_ratings=n_ratings,
    )


def list_traits(pool: Pool, *, hidden: bool = False) -> list[Trait]:
    """The traits that have a rating under the filters, most rated first. `hidden` includes hidden ones."""
    edits = Edits.load(pool.connection, pool.study_ids)
    raters, n_ratings = _counts(pool, edits)
    firsts = first_scales(pool, [key for root in raters for key in edits.members(root)])
    found = (describe(root, edits, firsts, raters[root], n_ratings[root]) for root in raters)
    traits = [trait for trait in found if trait and (hidden or not trait.hidden)]
    return sorted(traits, key=lambda trait: trait.order)


def traits_by_key(pool: Pool) -> dict[str, Trait]:
    """The trait of every rated `scales.trait_key` in scope, hidden ones included, without counts."""
    edits, firsts = Edits.load(pool.connection, pool.study_ids), first_scales(pool, None)
    traits = (describe(root, edits, firsts) for root in {edits.root(key)[0] for key in firsts})
    return {key: trait for trait in traits if trait for key in trait.keys}


def _counts(pool: Pool, edits: Edits, *only: ColumnElement[bool]) -> tuple[Counter[str], Counter[str]]:
    """Raters and ratings by trait id."""
    key, session = summaries.c.trait_key, summaries.c.session_id
    raters: Counter[str] = Counter()
    n_ratings: Counter[str] = Counter()
    totals = select(key, func.count(distinct(session)), func.sum(summaries.c.n_ratings)).group_by(key)
    for trait_key, people, given in pool.connection.execute(totals.where(pool.summary_condition(), *only)):
        root = edits.root(trait_key)[0]
        raters[root] += people
        n_ratings[root] += given
    # Only a study gives one person several scales, and two of them may have been merged.
    if merged := [key for root in raters if len(members := edits.members(root)) > 1 for key in members]:
        pairs = select(key, session).distinct().where(key.in_(merged), summaries.c.study_id.is_not(None))
        found = pool.connection.execute(pairs.where(pool.summary_condition()))
        for (root, _), times in Counter((edits.root(each)[0], person) for each, person in found).items():
            raters[root] -= times - 1
    return raters, n_ratings


def trait_with_id(pool: Pool, trait_id: str) -> Trait | None:
    """The id of a merged trait leads to the trait that it joined."""
    if not (trait_id.isascii() and trait_id.isalnum()):
        return None
    edits = Edits.load(pool.connection, pool.study_ids)
    root = edits.root(trait_id)[0]
    members = edits.members(root)
    raters, n_ratings = _counts(pool, edits, summaries.c.trait_key.in_(members))
    return describe(root, edits, first_scales(pool, members), raters[root], n_ratings[root])


def find_trait(pool: Pool, id_or_name: str) -> Trait:
    """By its id, or by its name if only one trait has that name."""
    if trait := trait_with_id(pool, id_or_name):
        return trait
    wanted = fold(id_or_name)
    scope = replace(pool, filters=NO_FILTERS)  # It keeps the study and the set.
    named = [trait for trait in list_traits(scope, hidden=True) if fold(trait.name) == wanted]
    if not named:
        raise NotFoundError(f"No trait with ratings has the id or name {id_or_name!r}.", field="trait")
    if len(named) > 1:
        choices = ", ".join(f"{trait.id} for {trait.low_label}–{trait.high_label}" for trait in named[:5])
        raise ConflictError(
            f"{len(named)} traits are named {id_or_name!r}; give an id: {choices}.", field="trait"
        )
    return named[0]


def distinct_names(traits: Sequence[Trait], taken: Collection[str] = ()) -> list[str]:
    """Each trait's name; with its labels, and then its id, only where that is needed to tell it apart."""
    names = [trait.name for trait in traits]
    for longer in ([trait.title for trait in traits], [f"{trait.title} {trait.id}" for trait in traits]):
        counts = Counter(map(fold, [*names, *taken]))
        names = [
            name if counts[fold(name)] == 1 else other for name, other in zip(names, longer, strict=True)
        ]
    return names
