"""Dealing participants to a study's cells evenly."""

import random
from collections import Counter

from sqlalchemy import Connection, func, select

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.sessions.counting import set_aside
from eigenwalker.tasks.task import Cell

# Among whom, what is counted, and its value.
Tally = tuple[bool | None, int, object]
GROUP = 2


class Balance:
    """Counts one session a person, so the next person fills the place of an erased one.

    Hold the study's row from making this until the commit.
    """

    def __init__(self, connection: Connection, study_id: int, cells: list[Cell]) -> None:
        self._cells = cells
        self._counts: Counter[Tally] = Counter()
        stored = connection.execute(
            select(sessions.c.cell, sessions.c.consent, func.count())
            .where(sessions.c.study_id == study_id, sessions.c.cell.is_not(None), ~set_aside(sessions))
            .group_by(sessions.c.cell, sessions.c.consent)
        )
        for number, consent, count in stored:
            self._counts.update(dict.fromkeys(self._tallies(number, consent), count))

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
        """One of the emptiest cells at random, and how many came before in its group."""
        numbers = random.Random(seed).sample(range(len(self._cells)), len(self._cells))
        chosen = min(
            numbers, key=lambda each: [self._counts[tally] for tally in self._tallies(each, consent)]
        )
        turn = self._counts[self._tallies(chosen, consent)[GROUP]]
        self._counts.update(self._tallies(chosen, consent))
        return chosen, turn
