"""An axis with what a page's address asks to hold constant along it."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from fastapi import Depends, Query

from eigenwalker.errors import ConflictError
from eigenwalker.gait.hold import Held, check_count
from eigenwalker.gait.sliders import Slider, measured
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.render.order import Sources
from eigenwalker.sets.catalogue import set_as_seen
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.catalogue import distinct_names
from eigenwalker.traits.stimuli import PREFIX, named_traits

LISTED_TRAITS = 200


async def _names(hold: Annotated[list[str] | None, Query()] = None) -> list[str]:
    names = list(dict.fromkeys(filter(None, hold or ())))
    check_count(len(names))
    return names


HeldNames = Annotated[list[str], Depends(_names)]


@dataclass(frozen=True)
class Holding:
    atlas: Atlas
    own: Slider
    sources: Sources
    hold: list[str]
    line: Slider | Held
    refusal: ConflictError | None
    """Why `line` is not held as asked."""

    @classmethod
    def of(cls, atlas: Atlas, set_id: str, own: Slider, hold: list[str]) -> Self:
        with atlas.database.read() as connection:
            walker_set = set_as_seen(connection, atlas.researcher_id, set_id)
        atlas = replace(atlas, filters=atlas.filters.with_changes(set=set_id))
        axes = named_traits(walker_set, hold, atlas.report) | {own.name: own}
        sources = Sources(walker_set, axes=axes, method=atlas.method)
        try:
            return cls(atlas, own, sources, hold, sources.axis(own.name, hold), None)
        except ConflictError as refusal:
            return cls(atlas, own, sources, hold, own, refusal)

    @property
    def held_in_words(self) -> str:
        return ", ".join(each.label for each in self.line.held) if isinstance(self.line, Held) else "nothing"

    def holdable(self) -> dict[str, dict[str, str]]:
        """Labels by name, in groups."""
        others = [each for each in self.atlas.traits() if PREFIX + each.id != self.own.name][:LISTED_TRAITS]
        known = (each for each in measured(self.sources.walker_set) if each.name != self.own.name)
        groups = {
            "Known of the walkers": {each.name: each.label for each in known},
            "Measures": {name: wording.title for name, wording in WORDINGS.items()},
            "Other traits": {
                PREFIX + each.id: name for each, name in zip(others, distinct_names(others), strict=True)
            },
        }
        listed = {name for group in groups.values() for name in group}
        return groups | {"Named in the address": {name: name for name in self.hold if name not in listed}}
