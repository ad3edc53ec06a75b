"""The three experiments: which trials a participant gets, as a function of a seed and earlier answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from eigenwalker.form.display import Layout
from eigenwalker.form.figures import FigureName
from eigenwalker.form.samples import shuffled
from eigenwalker.form.staircase import STAIRCASE_TRIALS, Staircase

Experiment = Literal["images", "surround", "crowd"]
Length = Literal["full", "classroom"]
# How the surround or the crowd moves, relative to the position cue. Neutral is random noise or no crowd.
Context = Literal["neutral", "same", "opposite"]

CONTEXTS: tuple[Context, ...] = ("neutral", "same", "opposite")
CONTEXT_SIGNS = (0, 1, -1)
RATIOS = (0.5, 1.0, 2.0)
FULL_TRIALS = {"images": 480, "surround": 180, "crowd": 180}
CLASSROOM_TRIALS = 144
BLOCK_TRIALS = 60


@dataclass(frozen=True)
class FormTrial:
    """`direction` is the position cue's: 0 for left or clockwise, 1 for the other.

    `ratio` is `frequency` over the point of equality. It and `context` are None in the staircase, and
    experiment 1 has no context.
    """

    number: int
    direction: int
    frequency: float
    ratio: float | None = None
    context: Context | None = None

    @property
    def context_direction(self) -> int | None:
        return {"same": self.direction, "opposite": 1 - self.direction}.get(self.context or "neutral")

    def is_surrounded(self, experiment: Experiment) -> bool:
        """The neutral condition has random noise in one experiment, and no crowd in the other."""
        return self.context is not None and (experiment, self.context) != ("crowd", "neutral")

    @property
    def starts_block(self) -> bool:
        return self.ratio is not None and (self.number - STAIRCASE_TRIALS) % BLOCK_TRIALS == 0


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    length: Length = "full"
    stimuli: Literal["both", "walker", "square"] = "both"
    staircase: Staircase = field(default_factory=Staircase)
    layout: Layout = field(default_factory=Layout)

    @property
    def groups(self) -> tuple[FigureName, ...]:
        """The between-participant groups."""
        return ("walker", "square") if self.stimuli == "both" else (self.stimuli,)

    @property
    def n_trials(self) -> int:
        main = FULL_TRIALS[self.experiment] if self.length == "full" else CLASSROOM_TRIALS
        return STAIRCASE_TRIALS + main

    def trials(self, seed: int, answers: Sequence[int], which: slice = slice(None)) -> list[FormTrial]:
        """Every trial that the answers so far determine: up to the next one in the staircase, then all.

        `answers` are the directions that were reported, from trial 0 on. `which` picks some of the trials.
        """
        directions = shuffled([0, 1] * (STAIRCASE_TRIALS // 2), seed, "staircase")
        followed = [answer == direction for answer, direction in zip(answers, directions, strict=False)]
        steps = zip(directions, self.staircase.levels(followed), strict=False)
        rows: list[tuple[Any, ...]] = list(steps)
        if len(followed) == STAIRCASE_TRIALS:
            equality = self.staircase.point_of_equality(followed)
            rows += [(to, equality * ratio, ratio, context) for to, ratio, context in self._conditions(seed)]
        return [FormTrial(number, *rows[number]) for number in range(len(rows))[which]]

    def _conditions(self, seed: int) -> list[tuple[int, float, Context | None]]:
        cells: list[tuple[int, float, Context | None]] = (
            [(0, 1.0, None), (1, 1.0, None)]
            if self.experiment == "images"
            else list(product((0, 1), RATIOS, CONTEXTS))
        )
        return shuffled(cells * ((self.n_trials - STAIRCASE_TRIALS) // len(cells)), seed, "conditions")
