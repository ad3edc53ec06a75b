"""What the explorer and its downloads offer anyone: a published set, and the axes through it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from eigenwalker.db.database import Database
from eigenwalker.gait.sliders import Slider
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.order import Sources
from eigenwalker.sets.store import load_published_set, visitor_set
from eigenwalker.traits.public import public_crowds
from eigenwalker.traits.report import TraitReport


@dataclass(frozen=True, eq=False)
class Offer:
    walker_set: WalkerSet
    crowds: Sequence[TraitReport]
    """Of the set's published traits, the most rated first."""

    def traits(self, names: Collection[str], most_rated: int = 0) -> list[Slider]:
        """The traits among `names`, and so many of the most rated."""
        wanted = (each for rank, each in enumerate(self.crowds) if rank < most_rated or _name(each) in names)
        return list(filter(None, map(_slider, wanted)))

    def sources(self, axes: Collection[str] = ()) -> Sources:
        return Sources(self.walker_set, steps={trait.name: trait.step for trait in self.traits(axes)})


def _name(crowd: TraitReport) -> str:
    return f"trait-{crowd.trait.id}"


def _slider(crowd: TraitReport) -> Slider | None:
    trait, axis = crowd.trait, crowd.axis
    if axis is None:
        return None
    title = trait.name if trait.condition == "full" else f"{trait.name} ({trait.condition.replace('_', ' ')})"
    return Slider(
        _name(crowd), "trait", title, trait.low_label, trait.high_label, axis.step, trait.n_raters,
        loo_r=axis.loo_r, p_value=axis.p_value,
    )  # fmt: skip


def offer(database: Database, set_id: str | None) -> Offer:
    """By default, the set that visitors rate."""
    with database.read() as connection:
        walker_set = load_published_set(connection, set_id) if set_id else visitor_set(connection)
    return Offer(walker_set, public_crowds(database, walker_set.digest))
