"""The one-up-one-down staircase on spatial frequency, in cycles a degree."""

from collections.abc import Iterable
from dataclasses import dataclass

from eigenwalker.errors import check_range

STAIRCASE_TRIALS = 36


@dataclass(frozen=True)
class Staircase:
    """`start` and `step` are the paper's. The `floor` and the number of levels `averaged` are ours."""

    start: float = 0.3
    step: float = 0.05
    floor: float = 0.05
    averaged: int = 24

    def __post_init__(self) -> None:
        # The upper limits keep the finest stripes that a staircase can lead to within what the page can draw.
        check_range("floor", self.floor, 0.01, 1)
        check_range("start", self.start, self.floor, 1)
        check_range("step", self.step, 0.001, 0.1)
        check_range("averaged", self.averaged, 1, STAIRCASE_TRIALS + 1)

    def levels(self, followed_position: Iterable[bool]) -> list[float]:
        """The frequency of each answered trial, then of the next. Finer stripes strengthen orientation."""
        levels = [self.start]
        for followed in followed_position:
            levels.append(round(max(levels[-1] + (self.step if followed else -self.step), self.floor), 6))
        return levels

    def point_of_equality(self, followed_position: Iterable[bool]) -> float:
        """The mean of the last levels, counting the one that the last answer leads to."""
        settled = self.levels(followed_position)[-self.averaged :]
        return round(sum(settled) / len(settled), 4)
