"""The atlas, as the pages, the commands and Python all use it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from eigenwalker.arrays import Floats
from eigenwalker.db.database import Database
from eigenwalker.db.facts import is_simulated
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.i18n.catalogues import Languages, site_languages
from eigenwalker.installation import open_existing
from eigenwalker.sessions.suggestions import translations
from eigenwalker.settings import Settings
from eigenwalker.text import fold
from eigenwalker.traits.catalogue import Trait, find_trait, list_traits, trait_with_id
from eigenwalker.traits.curation import Curator, PastEdit, history
from eigenwalker.traits.edits import Wording
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.groups import GroupComparison
from eigenwalker.traits.means import read_trait, trait_matrix
from eigenwalker.traits.pool import NO_FILTERS, Pool, open_pool
from eigenwalker.traits.report import TraitReport


@dataclass(frozen=True)
class Atlas:
    """The pooled ratings under `filters`. Each call reads them afresh. A trait is named by id or by name.

    `method` fits the axes.
    """

    database: Database
    researcher_id: int | None
    filters: Filters = NO_FILTERS
    method: Method = DEFAULT_METHOD
    languages: Languages = field(default_factory=lambda: Languages([]))

    def pool(self) -> AbstractContextManager[Pool]:
        return open_pool(self.database, self.researcher_id, self.filters)

    @property
    def edit(self) -> Curator:
        return Curator(self.database, self.researcher_id, self.filters.study)

    @property
    def is_simulated(self) -> bool:
        with self.database.read() as connection:
            return is_simulated(connection)

    def traits(self, search: str = "", *, hidden: bool = False) -> list[Trait]:
        """Most rated first. `search` looks in names and labels, earlier, merged and translated too."""
        with self.pool() as pool:
            found = list_traits(pool, hidden=hidden)
        wanted = fold(search)
        if not wanted:
            return found
        suggested = {
            Wording(*words, flipped=False).title
            for code in self.languages.names
            for words, translated in translations(self.languages[code]).items()
            if wanted in fold(translated)
        }
        return [
            each
            for each in found
            if any(wanted in fold(title) or title in suggested for title in each.known_as)
        ]

    def find(self, trait: str) -> Trait:
        with self.pool() as pool:
            return _find(pool, trait)

    def report(self, trait: str) -> TraitReport:
        with self.pool() as pool:
            return read_trait(pool, _find(pool, trait), self.method)

    def compare(self, trait: str, a: Filters, b: Filters) -> GroupComparison:
        with self.pool() as pool:
            groups = [pool.filtered(self.filters.narrowed(group)) for group in (a, b)]
            try:
                found = _find(pool, trait)
            except NotFoundError:  # Studies that stay out of the common pool have their traits to themselves.
                found = find_trait(replace(pool, study_ids=groups[0].study_ids + groups[1].study_ids), trait)
            return GroupComparison(*(read_trait(group, found, self.method) for group in groups))

    def matrix(self, traits: list[Trait], *, adjusted: bool = True) -> Floats:
        """Means of shape (walkers, traits), in the order of the set's walkers; NaN where nobody rated."""
        with self.pool() as pool:
            return trait_matrix(pool, traits, adjusted=adjusted)

    def history(self, trait: str) -> list[PastEdit]:
        with self.pool() as pool:
            return history(pool, find_trait(pool, trait))


def _find(pool: Pool, trait: str) -> Trait:
    """A trait of the common pool can be looked at under a study's filter even if the study words it anew."""
    try:
        return find_trait(pool, trait)
    except NotFoundError:
        if pool.study_ids and (found := trait_with_id(pool.filtered(NO_FILTERS), trait)):
            return found
        raise


@contextmanager
def open_atlas(
    settings: Settings | None = None, *, method: Method = DEFAULT_METHOD, **filters: Any
) -> Iterator[Atlas]:
    """The atlas of this installation, with everything that its operator may see."""
    chosen = NO_FILTERS.with_changes(**filters)
    with open_existing(settings) as database:
        yield Atlas(database, None, chosen, method, site_languages((settings or Settings()).data_dir))
