"""What a task is. Each folder beside this file holds one, as `TASK` in its `task.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.figures import MEDIA_TYPES, Drawing
from eigenwalker.sessions.answers import Rated
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.scale import Scale, SessionScale
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.tabular.table import Table


class Cell(NamedTuple):
    """One of the variants of a study that participants are dealt to evenly."""

    conditions: tuple[Condition, ...] = ("full",)  # In their order.
    variant: tuple[Any, ...] = ()
    scales: tuple[int, ...] = ()  # Positions among the study's, in their order. With none, all in any order.

    @property
    def condition(self) -> Condition:
        return self.conditions[0]

    @property
    def group(self) -> tuple[frozenset[Condition], tuple[int, ...]]:
        """Equal for cells that differ only in order."""
        return frozenset(self.conditions), tuple(sorted(self.scales))


class Seat(NamedTuple):
    """One person's place in a study. `turn` says how many came before them in their cell's group."""

    walker_set: WalkerSet
    cell: Cell
    seed: int
    study_id: int = 0
    turn: int = 0
    main: Part | None = None  # For the tasks that accompany it.


@dataclass(frozen=True)
class Downloads:
    """A study's results by name. An animation gives the bytes of a GIF."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    figures: Mapping[str, Drawing] = field(default_factory=dict)
    animations: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)

    @property
    def figure_formats(self) -> dict[str, list[str]]:
        return {name: [*MEDIA_TYPES, *["gif"] * (name in self.animations)] for name in self.figures}


class Task(BaseModel):
    """Its fields are its settings in the study file. A static method needs only a session's stored part."""

    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    # Whether it adds parts to any study, as its settings say, rather than being a study's main task.
    accompanies: ClassVar[bool] = False
    # Whether its trials show walkers of its own making, through `made_walker`, and none of the set's.
    makes_walkers: ClassVar[bool] = False

    @property
    def is_free_choice(self) -> bool:
        """Whether each participant names a scale."""
        return False

    def walkers(self, walker_set: WalkerSet) -> Ints:
        """Those that the study uses."""
        return np.arange(len(walker_set))

    def require_runnable(self, walker_set: WalkerSet) -> None:
        """Refuses settings that cannot be run on this set."""

    def require_runnable_beside(self, main: "Task", walker_set: WalkerSet) -> None:
        """For a task that accompanies: refuses a main task that its settings do not suit."""

    def cells(self) -> list[Cell]:
        """A session's `cell` is a position in this list."""
        return [Cell()]

    def session_scales(self, cell: Cell, chosen: Scale | None) -> list[SessionScale]:
        return []

    def plan(self, seat: Seat) -> list[Part]:
        raise NotImplementedError

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        """Refuses an answer, or returns what its trial showed. A part that needs `earlier` is `final`."""
        raise NotImplementedError

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        """What the browser needs to run the part. It must not give away a right answer."""
        return {}

    @staticmethod
    def upcoming(part: Part, walker_set: WalkerSet, values: Mapping[int, Any]) -> list[Any]:
        """The next trials to show, where they depend on the answers so far and so cannot be presented."""
        return []

    def made_walker(self, walker_set: WalkerSet, name: str) -> Floats:
        raise NotImplementedError

    def form_context(self, walker_set: WalkerSet) -> dict[str, Any]:
        """What `tasks/NAME/settings.html` needs beside the settings."""
        return {}

    def percent_correct(self, walker_set: WalkerSet, rated: Rated) -> float | None:
        """For the participant, so `walker_set` has only the attributes that are public."""
        return None

    def live(self, cohort: Cohort, condition: Condition | None) -> dict[str, Any]:
        """What the dashboard's data gain, every two seconds. `condition` is that of the group on show."""
        return {}

    def analysis(self, cohort: Cohort, options: Mapping[str, Any]) -> object:
        """Too slow for `live`, so it runs as a job. The template `tasks/NAME/results.html` shows it."""
        return None

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        """Beside the pooled tables of ratings. Leave long work to the tables' rows and the drawings."""
        return Downloads()


def require_side(value: Any) -> None:
    if value not in ("left", "right"):
        raise InvalidInputError("value must be 'left' or 'right'.", field="value")


def require_button(value: Any, n_buttons: int) -> None:
    if type(value) is not int or not 1 <= value <= n_buttons:
        raise InvalidInputError(f"value must be a whole number from 1 to {n_buttons}.", field="value")
