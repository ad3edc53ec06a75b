"""What the explorer and its downloads offer anyone: a published set, and the axes through it."""

from collections.abc import Mapping
from dataclasses import dataclass

from eigenwalker.db.database import Database
from eigenwalker.exports.animation.order import Sources
from eigenwalker.gait.sliders import Slider, sliders
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sets.store import load_published_set, visitor_set


@dataclass(frozen=True, eq=False)
class Offer:
    walker_set: WalkerSet
    traits: Mapping[str, Slider]

    @property
    def sliders(self) -> list[Slider]:
        return [*sliders(self.walker_set).values(), *self.traits.values()]

    @property
    def sources(self) -> Sources:
        return Sources(self.walker_set, steps={name: trait.step for name, trait in self.traits.items()})


def offer(database: Database, set_id: str | None) -> Offer:
    with database.read() as connection:
        walker_set = load_published_set(connection, set_id) if set_id else visitor_set(connection)
    return Offer(walker_set, {})
