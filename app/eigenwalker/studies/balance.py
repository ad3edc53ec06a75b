"""Dealing participants to a study's cells evenly."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from sqlalchemy import Row

from eigenwalker.tasks.task import Cell

# Among whom, what is counted, and its value.
Tally = tuple[bool | None, int, object]


class Balance:
    """Counts only `studies.places`, so a newcomer fills the cell and the turn of someone who has left.

    Hold the study's row from making this until the commit.
    """

    def __init__(self, cells: list[Cell], places: Sequence[Row[Any]]) -> None:
        self._cells = cells
        self._counts: Counter[Tally] = Counter()
        self._turns: dict[object, set[int]] = defaultdict(set)
        for place in places:
            if place.cell is not None:
                self._seat(place.cell, place.consent, place.turn)

    def _seat(self, number: int, consent: bool, turn: int | None = None) -> int:
        self._counts.update(self._tallies(number, consent))
        taken = self._turns[consent, self._cells[number].group]
        taken.add(turn := next(free for free in count() if free not in taken) if turn is None else turn)
        return turn

    def _tallies(self, number: int, consent: bool) -> list[Tally]:
        """What to keep even, most important first.

        Only people who consent enter the results, so they are even among themselves before all are.
        """
        cell = self._cells[number]
        crossed = cell.conditions, cell.scales
        among_alike = [number, crossed, cell.group, cell.scales, cell.conditions]
        return [
            *((consent, *each) for each in enumerate(among_alike)),
            *((None, *each) for each in enumerate(among_alike[:2])),
            (consent, len(among_alike), cell.variant),
        ]

    def deal(self, consent: bool, seed: int) -> tuple[int, int]:
        """One of the emptiest cells at random, and the first free turn in its group."""
        numbers = random.Random(seed).sample(range(len(self._cells)), len(self._cells))
        chosen = min(
            numbers, key=lambda each: [self._counts[tally] for tally in self._tallies(each, consent)]
        )
        return chosen, self._seat(chosen, consent)
