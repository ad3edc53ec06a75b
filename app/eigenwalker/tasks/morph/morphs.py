"""What both kinds of validation study share: a frozen axis, its morphs, and the order in which they come."""

import hashlib
import re
from itertools import product
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, NotFoundError
from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.gait.conditions import AS_INTACT, Condition, apply_condition, rated_space
from eigenwalker.gait.reach import Range, alpha_range
from eigenwalker.gait.walker import N_COEFFICIENTS
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.order import AVERAGE
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.design import Distinct
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.morph.results import finished
from eigenwalker.tasks.rating.schedule import view_orders
from eigenwalker.tasks.rating.task import MAX_TRIALS, View
from eigenwalker.tasks.task import Cell, Seat
from eigenwalker.tasks.viewing import Viewing
from eigenwalker.text import Line, Prose

MAX_CARRIERS, MAX_ALPHAS = 50, 15
LISTED_CARRIERS = 200

Morph = tuple[str, float]  # A carrier and an α.
Alpha = Annotated[float, Field(ge=-MAX_ALPHA, le=MAX_ALPHA)]


class FrozenAxis(BaseModel):
    """All that makes the stimuli, beside the set, which never changes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    origin: Prose = Field("", description="Where it came from, for the record.")
    set: Line
    condition: Condition = "full"
    step: tuple[Annotated[float, Field(ge=-1e4, le=1e4)], ...] = Field(
        min_length=N_COEFFICIENTS, max_length=N_COEFFICIENTS
    )

    def carrier(self, walker_set: WalkerSet, name: str) -> Floats:
        space = rated_space(walker_set, self.condition)
        return space.mean if name == AVERAGE else space.coefficients[walker_set.index(name)]

    def reach(self, walker_set: WalkerSet, carrier: str) -> Range:
        space = rated_space(walker_set, self.condition)
        return alpha_range(space, np.array(self.step), self.carrier(walker_set, carrier))

    def walker(self, walker_set: WalkerSet, carrier: str, alpha: float) -> Floats:
        """`carrier + α × step`, under the condition in which the axis was found."""
        moved = self.carrier(walker_set, carrier) + alpha * np.array(self.step)
        condition = self.condition if self.condition in AS_INTACT else "full"
        return apply_condition(moved[None], condition).ravel()

    def name(self, carrier: str, alpha: float) -> str:
        """A morph's id, from which a participant can tell neither."""
        return hashlib.sha256(f"{carrier} {alpha:+} {sum(self.step):.6f}".encode()).hexdigest()[:12]


class Offer(NamedTuple):
    """A validation study as it is first offered. Its α are `shares` of the widest."""

    manner: str
    shares: tuple[float, ...]
    repeats: int
    instructions: str


class Morphs(Viewing):
    """A session has no scale of its own, so nothing of it can reach a trait."""

    makes_walkers = True
    offer: ClassVar[Offer]

    shows_result: Literal[False] = False
    axis: FrozenAxis
    scales: tuple[Scale, ...] = Field(min_length=1, max_length=1)
    carriers: Distinct[Line] = Field(
        (AVERAGE,), min_length=1, max_length=MAX_CARRIERS, description="Walkers' ids, or average."
    )
    alphas: Distinct[Alpha] = Field(min_length=2, max_length=MAX_ALPHAS)
    views: Distinct[View] = Field((30,), min_length=1, max_length=8)
    repeats: int = Field(1, ge=1, le=20)
    practice_trials: int = Field(0, ge=0, le=50)

    @field_validator("alphas", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        """A comma between two digits may be a decimal one, so it parts nothing and is refused."""
        if not isinstance(given, str):
            return given
        return list(filter(None, re.split(r"[\s;]|,(?!\d)", given.replace("−", "-"))))

    @property
    def morphs(self) -> list[Morph]:
        """One for each trial of a pass."""
        return list(product(self.carriers, self.alphas))

    def require_runnable(self, walker_set: WalkerSet) -> None:
        if self.axis.set != walker_set.digest:
            raise InvalidInputError("The axis was made for another walker set.", field="set")
        if (n := self.practice_trials + len(self.morphs) * len(self.views) * self.repeats) > MAX_TRIALS:
            message = f"Each participant would get {n} trials, and the limit is {MAX_TRIALS}."
            raise InvalidInputError(message, field="repeats")
        alphas = [alpha for _, alpha in self.morphs]
        for carrier in self.carriers:
            if carrier not in (AVERAGE, *walker_set.ids):
                raise InvalidInputError(f"This set has no walker {carrier!r}.", field="carriers")
            low, high = self.axis.reach(walker_set, carrier)
            if min(alphas) < low or max(alphas) > high:
                raise InvalidInputError(
                    f"From the carrier {carrier!r} the axis holds only from {low:zg} to {high:g}: "
                    "choose α within that, or leave this carrier out.",
                    field="alphas",
                )

    def cells(self) -> list[Cell]:
        return [Cell((self.axis.condition,), order) for order in view_orders(self.views)]

    def plan(self, seat: Seat) -> list[Part]:
        """Practice, then a block for each view. Each pass through a block shuffles all morphs."""
        rng, views, morphs = np.random.default_rng(seat.seed), seat.cell.variant, self.morphs
        order = np.resize(rng.permutation(len(morphs)), self.practice_trials).tolist()
        trials = [Trial(view=views[0], practice=True)] * self.practice_trials
        for view, _ in product(views, range(self.repeats)):
            order += rng.permutation(len(morphs)).tolist()
            trials += [Trial(view=view)] * len(morphs)
        data = {"morphs": morphs, "order": order} | self.model_dump(include={"steps"})
        return [Part(self.name, len(trials), in_blocks(trials), data)]

    @staticmethod
    def morph_at(part: Part, number: int) -> Morph:
        carrier, alpha = part.data["morphs"][part.data["order"][number]]
        return carrier, alpha

    def shown(self, carrier: str, alpha: float) -> dict[str, str]:
        """The ids of a trial's walkers."""
        return {"walker": self.axis.name(carrier, alpha)}

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        scale, shown = self.scales[0].model_dump(), [self.shown(*each) for each in part.data["morphs"]]
        trials = [
            shown[morph] | {"view": trial.view, "scale": 0, "practice": trial.practice}
            for morph, trial in zip(part.data["order"], part.trials, strict=True)
        ]
        asked = {"scales": [scale], "trials": trials} | self.model_dump(include={"steps"})
        return self.viewing(walker_set) | scale | asked

    def made_walker(self, walker_set: WalkerSet, name: str) -> Floats:
        for morph in self.morphs:
            if self.axis.name(*morph) == name:
                return self.axis.walker(walker_set, *morph)
        raise NotFoundError(f"This study has no walker {name!r}.", field="walker")

    def form_context(self, walker_set: WalkerSet) -> dict[str, Any]:
        listed = dict.fromkeys([AVERAGE, *self.carriers, *walker_set.ids[:LISTED_CARRIERS]])
        return {"carriers": {name: self.axis.reach(walker_set, name) for name in listed}}

    def live(self, cohort: Cohort, condition: Condition | None) -> dict[str, Any]:
        """The page asks for the analysis again when this changes."""
        done = [(each.id, each.revision) for each in finished(cohort)]
        return {"analysed": str(hash(tuple(done)))}
