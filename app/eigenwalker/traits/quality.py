"""Signs that a session may not be worth analysing. They mark a session; only a filter leaves it out."""

from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from eigenwalker.sessions.answers import Rated
from eigenwalker.sessions.design import MIN_WALKERS

Flag = Literal["too_fast", "one_value", "unfinished", "unrelated"]

# About one step of a walker.
TOO_FAST_MS = 500
# Fewer equal answers than this happen to careful raters too.
ONE_VALUE_FROM = 5


class Flags(NamedTuple):
    """Those that a session earns by itself. `unrelated` depends on others; see `traits.consistency`."""

    too_fast: bool
    one_value: bool
    unfinished: bool


FLAGS = Flags._fields


def assess(rated: Rated, unanswered: int | None) -> Flags:
    """The flags of one session, from its ratings without practice.

    `unanswered` counts the trials that a study's participant has left. It is None for a public visit, which
    has no end and counts as finished from 20 walkers.
    """
    times, values = rated.response_ms[~np.isnan(rated.response_ms)].tolist(), rated.values.tolist()
    return Flags(
        too_fast=bool(times) and median(times) < TOO_FAST_MS,
        one_value=len(values) >= ONE_VALUE_FROM and len(set(values)) == 1,
        unfinished=len(set(rated.walkers.tolist())) < MIN_WALKERS if unanswered is None else unanswered > 0,
    )
