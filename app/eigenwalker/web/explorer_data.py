"""What the explorer and its downloads offer anyone: a published set, and the axes through it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, EigenwalkerError, NotFoundError
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.gait.sliders import Slider, eigenwalkers, measured
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.order import Sources
from eigenwalker.sets.store import load_published_set, visitor_set
from eigenwalker.text import fold
from eigenwalker.traits.public import public_crowds
from eigenwalker.traits.report import TraitReport
from eigenwalker.traits.stimuli import named_traits, trait_slider

SHOWN_TRAITS = 30


@dataclass(frozen=True, eq=False)
class Offer:
    walker_set: WalkerSet
    crowds: Sequence[TraitReport]
    """Of the set's published traits, the most rated first."""

    def sources(self, names: Collection[str] = (), method: Method = DEFAULT_METHOD) -> Sources:
        traits = named_traits(self.walker_set, names, partial(self._find, method))
        return Sources(self.walker_set, axes=traits, method=method)

    def _find(self, method: Method, wanted: str) -> TraitReport:
        found = [each for each in self.crowds if fold(wanted) in (each.trait.id, fold(each.trait.name))]
        if not found:
            raise NotFoundError(f"No published trait is called {wanted!r}.", field="axis")
        if len(found) > 1:
            names = ", ".join(f"trait-{each.trait.id} for {each.trait.title}" for each in found[:5])
            raise ConflictError(f"Several traits are called {wanted!r}: {names}.", field="axis")
        return found[0] if method == found[0].method else replace(found[0], method=method)

    def sliders(self, named: Collection[str]) -> dict[str, Slider]:
        """Those that the evidence supports, and any that are `named`, under the names that they go by."""
        traits = (trait_slider(each) for each in self.crowds[:SHOWN_TRAITS] if each.has_evidence)
        usual = [*measured(self.walker_set), *traits, *eigenwalkers(self.walker_set)]
        found = {slider.name: slider for slider in usual}
        for name in (name for name in named if name not in found):
            with suppress(EigenwalkerError):
                found[name] = self.sources([name]).slider(name)
        return found


def offer(database: Database, set_id: str | None) -> Offer:
    """By default, the set that visitors rate."""
    with database.read() as connection:
        walker_set = load_published_set(connection, set_id) if set_id else visitor_set(connection)
    return Offer(walker_set, public_crowds(database, walker_set.digest))
