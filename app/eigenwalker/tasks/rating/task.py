from itertools import product
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.order import informative_order
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import MIN_WALKERS, Distinct
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.scale import Scale, SessionScale
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.rating.schedule import hand_of_walkers, view_orders
from eigenwalker.tasks.task import Cell, Seat, Task, require_button

MAX_TRIALS = 5000

View = Annotated[int, Field(ge=-180, le=359)]


class Rating(Task):
    name = "rating"

    scales: tuple[Scale, ...] = Field((), max_length=20, description="With none, each participant chooses.")
    steps: int = Field(6, ge=2, le=9)
    views: Distinct[View] = Field((30, 0, 90), min_length=1, max_length=8, description="One block each.")
    counterbalanced: bool = Field(True, description="Whether participants get the views in different orders.")
    conditions: Distinct[Condition] = Field(("full",), min_length=1, description="One group of people each.")
    display_s: float | None = Field(None, gt=0, le=120, description="None shows a walker until it is rated.")
    answers_after_display: bool = Field(False, description="Whether the buttons wait for the display to end.")
    repeats: int = Field(1, ge=1, le=20, description="How often each walker appears in a block.")
    practice_trials: int = Field(0, ge=0, le=50)
    walkers_each: int | None = Field(
        None, ge=3, le=100_000, description="None shows each participant all walkers."
    )
    informative_first: bool = Field(False, description="Whether the walkers that teach the most come first.")

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if len({scale.trait_key("", "", self.steps) for scale in self.scales}) < len(self.scales):
            raise ValueError("scales must not hold the same scale twice")
        if self.answers_after_display and self.display_s is None:
            raise ValueError("answers_after_display needs a display time in display_s")
        return self

    @property
    def is_free_choice(self) -> bool:
        return not self.scales

    def _hand_size(self, walker_set: WalkerSet) -> int:
        return min(len(self.walkers(walker_set)), self.walkers_each or len(walker_set))

    def require_runnable(self, walker_set: WalkerSet) -> None:
        passes = len(self.views) * max(len(self.scales), 1) * self.repeats
        if (n_trials := self.practice_trials + passes * self._hand_size(walker_set)) > MAX_TRIALS:
            raise InvalidInputError(
                f"Each participant would get {n_trials} trials, and the limit is {MAX_TRIALS}: "
                "use fewer walkers, views, scales or repeats.",
                field="walkers_each",
            )

    def cells(self) -> list[Cell]:
        orders = view_orders(self.views) if self.counterbalanced else [self.views]
        return [Cell(condition, order) for condition, order in product(self.conditions, orders)]

    def session_scales(self, cell: Cell, chosen: Scale | None) -> list[SessionScale]:
        asked = [chosen] if chosen else self.scales
        return [SessionScale(**dict(each), steps=self.steps, condition=cell.condition) for each in asked]

    def plan(self, seat: Seat) -> list[Part]:
        """Practice, then a block for each view and scale. Each pass through a block shuffles all walkers."""
        rng, views, size = (
            np.random.default_rng(seat.seed),
            seat.cell.variant,
            self._hand_size(seat.walker_set),
        )
        if self.informative_first:
            walkers = informative_order(Space.of(seat.walker_set), rng, size)
        else:
            walkers = hand_of_walkers(self.walkers(seat.walker_set), size, seat.study_id, seat.turn)
        scales = rng.permutation(max(len(self.scales), 1)).tolist()
        practised = np.resize(rng.permutation(walkers), self.practice_trials).tolist()
        trials = [Trial(walker, views[0], scales[0], practice=True) for walker in practised]
        for turn, (view, scale, _) in enumerate(product(views, scales, range(self.repeats))):
            order = (walkers if self.informative_first and not turn else rng.permutation(walkers)).tolist()
            if trials and order[0] == trials[-1].walker:
                order.reverse()  # The same walker twice running would look like a missed click.
            trials += [Trial(walker, view, scale) for walker in order]
        return [self.part(trials, [self.steps] * len(scales))]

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
        ids = walker_set.ids
        return {
            "steps": part.data["steps"][0],
            "display_s": self.display_s,
            "answers_after_display": self.answers_after_display,
            "min_walkers": MIN_WALKERS,
            "trials": [
                {"walker": ids[walker], "view": view, "scale": scale, "practice": practice}
                for walkers, view, scale, practice, _ in part.blocks
                for walker in walkers
            ],
        }


TASK = Rating
