from collections.abc import Sequence
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from eigenwalker.arrays import Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.order import informative_order
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import MIN_WALKERS, Distinct
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.scale import Scale, SessionScale
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.rating.schedule import hand_of_walkers, view_orders, williams_square
from eigenwalker.tasks.task import Cell, Seat, require_button
from eigenwalker.tasks.viewing import Viewing
from eigenwalker.text import Line
from eigenwalker.validation import field_error

MAX_TRIALS = 5000
MAX_CELLS = 1000

View = Annotated[int, Field(ge=-180, le=359)]
Steps = Annotated[int, Field(ge=2, le=11)]


class StudyScale(Scale):
    model_config = ConfigDict(from_attributes=True)

    steps: Steps | None = Field(None, description="In place of the study's.", exclude_if=lambda n: n is None)


class Rating(Viewing):
    name = "rating"

    scales: tuple[StudyScale, ...] = Field((), max_length=20, description="With none, each person chooses.")
    steps: Steps = 6
    scale_design: Literal["shuffled", "within", "between"] = Field(
        "shuffled", description="Everyone gets all scales, in a random or a balanced order, or each gets one."
    )
    views: Distinct[View] = Field((30, 0, 90), min_length=1, max_length=8, description="One block each.")
    counterbalanced: bool = Field(True, description="Whether participants get the views in different orders.")
    conditions: Distinct[Condition] = Field(("full",), min_length=1)
    condition_design: Literal["between", "within"] = Field(
        "between", description="Each participant gets one condition, or all in a balanced order."
    )
    repeats: int = Field(1, ge=1, le=20, description="How often each walker appears in a block.")
    practice_trials: int = Field(0, ge=0, le=50)
    walker_ids: Distinct[Line] = Field((), description="With none, the study uses the whole set.")
    walkers_each: int | None = Field(
        None, ge=3, le=100_000, description="None shows each participant all walkers."
    )
    informative_first: bool = Field(False, description="Whether the walkers that teach the most come first.")

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        keys = {scale.trait_key("", "", scale.steps or self.steps) for scale in self.scales}
        if len(keys) < len(self.scales):
            raise field_error("scales", "must not hold the same scale twice")
        if self.scale_design == "between" and len(self.scales) < 2:
            raise field_error("scale_design", "must not be between participants with fewer than 2 scales")
        if self.condition_design == "within" and len(self.conditions) < 2:
            raise field_error("condition_design", "must not be within participants with only 1 condition")
        if 0 < len(self.walker_ids) < 3:
            raise field_error("walker_ids", "must name at least 3 walkers, or none")
        if self.walker_ids and self.informative_first:
            raise field_error("walker_ids", "must be empty with informative_first, which chooses the walkers")
        return self

    @property
    def is_free_choice(self) -> bool:
        return not self.scales

    def walkers(self, walker_set: WalkerSet) -> Ints:
        if not self.walker_ids:
            return super().walkers(walker_set)
        return np.flatnonzero(np.isin(walker_set.ids, self.walker_ids))

    def _hand_size(self, walker_set: WalkerSet) -> int:
        return min(len(self.walkers(walker_set)), self.walkers_each or len(walker_set))

    def require_runnable(self, walker_set: WalkerSet) -> None:
        usable = {walker_set.ids[each] for each in self.walkers(walker_set)}
        if missing := [each for each in self.walker_ids if each not in usable]:
            message = f"This set has no walker {missing[0]!r} that the task can use."
            raise InvalidInputError(message, field="walker_ids")
        if len(cells := self.cells()) > MAX_CELLS:
            raise InvalidInputError(
                f"Balancing all of this takes {len(cells)} cells, and the limit is {MAX_CELLS}: "
                "keep the views in one order, or shuffle the scales.",
                field="counterbalanced",
            )
        passes = len(self.views) * len(self._asked(cells[0])) * self.repeats
        if (n_trials := self.practice_trials + passes * self._hand_size(walker_set)) > MAX_TRIALS:
            raise InvalidInputError(
                f"Each participant would get {n_trials} trials, and the limit is {MAX_TRIALS}: "
                "use fewer walkers, views, scales or repeats.",
                field="walkers_each",
            )

    def cells(self) -> list[Cell]:
        views = view_orders(self.views) if self.counterbalanced else [self.views]
        conditions: list[tuple[Condition, ...]] = [(each,) for each in self.conditions]
        if self.condition_design == "within":
            conditions = williams_square(self.conditions)
        numbers = range(len(self.scales))
        scales: list[tuple[int, ...]] = [()]
        if len(numbers) > 1 and self.scale_design != "shuffled":
            scales = williams_square(numbers) if self.scale_design == "within" else [(n,) for n in numbers]
        return [Cell(*each) for each in product(conditions, views, scales)]

    def _asked(self, cell: Cell) -> list[tuple[int, Condition]]:
        """A session's scales: each of the study's that it gets, under each of its conditions."""
        numbers = sorted(cell.scales or range(max(len(self.scales), 1)))
        return list(product(numbers, [each for each in self.conditions if each in cell.conditions]))

    def _steps(self, number: int) -> int:
        return (self.scales and self.scales[number].steps) or self.steps

    def session_scales(self, cell: Cell, chosen: Scale | None) -> list[SessionScale]:
        worded: Sequence[Scale] = [chosen] if chosen else self.scales
        return [
            SessionScale(**dict(worded[number], steps=self._steps(number)), condition=condition)
            for number, condition in self._asked(cell)
            if worded
        ]

    def plan(self, seat: Seat) -> list[Part]:
        """Practice, then a block for each condition, view and scale. Each pass shuffles all walkers."""
        rng, cell, size = np.random.default_rng(seat.seed), seat.cell, self._hand_size(seat.walker_set)
        if self.informative_first:
            walkers = informative_order(Space.of(seat.walker_set), rng, size)
        else:
            walkers = hand_of_walkers(self.walkers(seat.walker_set), size, seat.study_id, seat.turn)
        asked, numbers = self._asked(cell), cell.scales or rng.permutation(max(len(self.scales), 1)).tolist()
        kinds = [
            (view, asked.index((number, condition)))
            for condition, view, number in product(cell.conditions, cell.variant, numbers)
        ]
        practised = np.resize(rng.permutation(walkers), self.practice_trials).tolist()
        # Made as `in_blocks` would: an object for each of thousands of trials would hold up the writer.
        blocks = [[practised, *kinds[0], True, None]] if practised else []
        shown = list(practised)
        for kind in kinds:
            start = len(shown)
            for _ in range(self.repeats):
                informative = self.informative_first and len(shown) == len(practised)
                order = (walkers if informative else rng.permutation(walkers)).tolist()
                # The same walker twice running would look like a missed click.
                shown += order[::-1] if order[:1] == shown[-1:] else order
            blocks.append([shown[start:], *kind, False, None])
        return [Part(self.name, len(shown), blocks, {"steps": [self._steps(number) for number, _ in asked]})]

    @classmethod
    def part(cls, trials: list[Trial], steps: list[int]) -> Part:
        """`steps` has an entry for each of the session's scales."""
        return Part(cls.name, len(trials), in_blocks(trials), {"steps": steps})

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        trial = part.trial(number)
        require_button(value, part.data["steps"][trial.scale])
        return trial

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        """Nothing that is known about a walker goes with a trial."""
        ids, trials = walker_set.ids, list[dict[str, Any]]()
        for walkers, view, scale, practice, _ in part.blocks:
            each = {
                n: {"walker": ids[n], "view": view, "scale": scale, "practice": practice} for n in {*walkers}
            }
            trials += map(each.__getitem__, walkers)
        return self.viewing(walker_set) | {
            "steps": part.data["steps"][0],
            "min_walkers": MIN_WALKERS,
            "trials": trials,
        }


TASK = Rating
