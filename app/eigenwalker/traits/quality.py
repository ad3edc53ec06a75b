"""Signs that a session may not be worth analysing. They mark a session; only a filter leaves it out."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple, get_args

from eigenwalker.sessions.design import MIN_WALKERS

Flag = Literal["too_fast", "one_value", "unfinished"]
FLAGS: tuple[Flag, ...] = get_args(Flag)

# About one step of a walker.
TOO_FAST_MS = 500
# Fewer equal answers than this happen to careful raters too.
ONE_VALUE_FROM = 5


class Quality(NamedTuple):
    too_fast: bool
    one_value: bool
    unfinished: bool


def assess(
    walkers: Sequence[int], values: Sequence[int], response_ms: Sequence[int | None], unanswered: int | None
) -> Quality:
    """The flags of one session, from its ratings without practice.

    `unanswered` counts the trials that a study's participant has left. It is None for a public visit, which
    has no end and counts as finished from 20 walkers.
    """
    times = [time for time in response_ms if time is not None]
    return Quality(
        too_fast=bool(times) and median(times) < TOO_FAST_MS,
        one_value=len(values) >= ONE_VALUE_FROM and len(set(values)) == 1,
        unfinished=len(set(walkers)) < MIN_WALKERS if unanswered is None else unanswered > 0,
    )
