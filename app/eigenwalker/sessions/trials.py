"""A session is a sequence of parts. Each belongs to one task, and counts its trials from 0."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

MAIN = 0


class Trial(NamedTuple):
    """What is shown, and stored with the answer. Only an answer about a `walker` is a rating and can pool."""

    walker: int | None = None  # A recorded walker's position in the session's set.
    view: int | None = None  # Degrees from frontal.
    scale: int = 0
    practice: bool = False
    shown: Mapping[str, Any] | None = None  # Anything else, as JSON: a morph, a pair, a question.


def in_blocks(trials: Iterable[Trial]) -> list[list[Any]]:
    """Each run of trials that differ only in the walker, as the walkers and then what they share."""
    return [[[trial.walker for trial in run], *shared] for shared, run in groupby(trials, lambda t: t[1:])]


class Part(NamedTuple):
    """All that its task needs to give its trials and to check their answers. It is stored as JSON."""

    task: str
    n_trials: int | None  # None is open-ended: a session is finished without such a part's answers.
    blocks: Sequence[Sequence[Any]] = ()  # The trials that are fixed beforehand; see `in_blocks`.
    data: Any = None  # The task's own.
    final: bool = False  # Whether an answer can never be changed.
    number: int = MAIN  # Parts run in this order, so those before the main one are negative.

    @property
    def trials(self) -> list[Trial]:
        return [Trial(walker, *shared) for walkers, *shared in self.blocks for walker in walkers]

    def trial(self, number: int) -> Trial:
        for walkers, *shared in self.blocks:
            if number < len(walkers):
                return Trial(walkers[number], *shared)
            number -= len(walkers)
        raise IndexError(number)
