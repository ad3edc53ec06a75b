"""The traits that anyone may see: published, rated by at least 5 people, and of a published walker set.

Each worker keeps their crowds in memory. Every request checks them against a few small rows, so its cost does
not depend on the number of ratings, and a deleted session counts for nothing from that moment on.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, func, select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.db.tables.traits import summaries, trait_raters, trait_versions
from eigenwalker.errors import NotFoundError, UnavailableError
from eigenwalker.i18n import _
from eigenwalker.sessions.suggestions import translatable
from eigenwalker.traits.catalogue import Trait, describe, first_scales
from eigenwalker.traits.edits import Edits
from eigenwalker.traits.means import read_traits
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.report import TraitReport
from eigenwalker.traits.summaries import refresh_in_batches

MIN_RATERS = 5
# New ratings reach a crowd this large through `keep_warm`, or at the latest after this long.
LARGE_CROWD = 200
MAX_LAG_S = 120
CROWDS_AT_ONCE = 25
AXES_KEPT_WARM = 32


class _State(NamedTuple):
    """What a crowd was made from. Only a new `version`, which stands for new ratings, may wait."""

    edits: tuple[int, ...]
    deletions: int
    pooled_studies: frozenset[int]
    version: int


@dataclass(frozen=True)
class _Kept:
    crowd: TraitReport | None
    state: _State
    studies: frozenset[int]
    made_at: float = field(default_factory=time.monotonic)

    @property
    def is_large(self) -> bool:
        return self.crowd is not None and self.crowd.trait.n_raters >= LARGE_CROWD

    def holds(self, state: _State, max_lag_s: float) -> bool:
        if (state.edits, state.deletions) != (self.state.edits, self.state.deletions):
            return False
        if self.studies & (state.pooled_studies ^ self.state.pooled_studies):
            return False
        is_recent = time.monotonic() - self.made_at < max_lag_s
        return state.version == self.state.version or (self.is_large and is_recent)


_kept: WeakKeyDictionary[Database, dict[str, _Kept]] = WeakKeyDictionary()
_making = threading.Lock()


def _states(connection: Connection, edits: Edits, roots: Sequence[str]) -> dict[str, _State]:
    keys = [key for root in roots for key in edits.members(root)]
    versioned = select(trait_versions).where(trait_versions.c.trait_key.in_(keys))
    versions: dict[str, int] = dict(connection.execute(versioned).all())
    left = trait_raters.c.trait_key
    deleted = select(left, func.count()).where(trait_raters.c.session_id.is_(None), left.in_(keys))
    deletions: dict[str, int] = dict(connection.execute(deleted.group_by(left)).all())
    pooled = frozenset(connection.scalars(select(studies.c.id).where(studies.c.joins_pool)))
    return {
        root: _State(
            tuple(edit.id for edit in edits.history(root)),
            sum(deletions.get(key, 0) for key in edits.members(root)),
            pooled,
            sum(versions.get(key, 0) for key in edits.members(root)),
        )
        for root in roots
    }


def _for_visitors(trait: Trait) -> Trait:
    name, low, high = translatable(trait.name, trait.low_label, trait.high_label)
    return replace(trait, name=name, low_label=low, high_label=high)


def _make(connection: Connection, edits: Edits, states: dict[str, _State]) -> Iterator[tuple[str, _Kept]]:
    pool = Pool(connection, researcher_id=None)
    keys = [key for root in states for key in edits.members(root)]
    firsts = first_scales(pool, keys)
    traits = [_for_visitors(trait) for root in states if (trait := describe(root, edits, firsts))]
    rated = (read for read in read_traits(pool, traits) if read.trait.n_raters >= MIN_RATERS)
    crowds = {read.trait.id: read for read in rated}
    studies_of = defaultdict(set)
    rated_in = select(*summaries.c["trait_key", "study_id"]).distinct().where(summaries.c.trait_key.in_(keys))
    for key, study_id in connection.execute(rated_in):
        studies_of[edits.root(key)[0]].add(study_id)
    for root, state in states.items():
        yield root, _Kept(crowds.get(root), state, frozenset(studies_of[root]))


def take_in_new_ratings(database: Database) -> None:
    """One batch. Without the newest, which a full disk would keep out, a page is still worth showing."""
    with suppress(UnavailableError):
        next(refresh_in_batches(database), None)


def _crowds(
    database: Database, set_id: str | None = None, key: str | None = None, max_lag_s: float = MAX_LAG_S
) -> list[TraitReport]:
    kept = _kept.setdefault(database, {})
    with database.read() as connection:
        edits = Edits.load(connection)
        public_sets = set(connection.scalars(select(walker_sets.c.id).where(walker_sets.c.published)))
    roots = [
        edit.trait_key
        for edit in edits.publications()
        if edit.set_id in public_sets
        and set_id in (None, edit.set_id)
        and (key is None or edit.trait_key == edits.root(key)[0])
    ]
    if not roots:
        return []
    if max_lag_s and not all(root in kept and kept[root].is_large for root in roots):
        take_in_new_ratings(database)
    with database.snapshot() as connection:
        states = _states(connection, edits, roots)
        found: dict[str, _Kept] = {}

        def missing(candidates: Sequence[str]) -> list[str]:
            for root in candidates:
                if (entry := kept.get(root)) and entry.holds(states[root], max_lag_s):
                    found[root] = entry
            return [root for root in candidates if root not in found]

        due = missing(roots)
        for start in range(0, len(due), CROWDS_AT_ONCE):
            with _making:
                # Whoever held the lock may have made the same ones.
                if some := missing(due[start : start + CROWDS_AT_ONCE]):
                    made = dict(_make(connection, edits, {root: states[root] for root in some}))
                    found |= made
                    kept |= made
    crowds = [entry.crowd for entry in found.values() if entry.crowd]
    return sorted(crowds, key=lambda crowd: crowd.trait.order)


def public_crowds(database: Database, set_id: str | None = None) -> list[TraitReport]:
    """Of one walker set or of all, most rated first."""
    return _crowds(database, set_id)


def public_crowd(database: Database, trait_key: str) -> TraitReport:
    """By a trait's id, or by the key of any scale that pools with it."""
    for crowd in _crowds(database, key=trait_key):
        return crowd
    raise NotFoundError(_("There is no such trait in the gallery."), field="trait")


def keep_warm(database: Database) -> None:
    """Brings every crowd up to date with the summaries, so that no visitor has to wait for that."""
    for crowd in _crowds(database, max_lag_s=0)[:AXES_KEPT_WARM]:
        crowd.has_evidence  # noqa: B018 (reading it fits and tests the axis)
