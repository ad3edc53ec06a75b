"""The checks are a part of their own, so the main part's trials keep their numbers and no mean meets one."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field
from sqlalchemy import ColumnElement, Connection, select

from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.task import Seat, Task, require_button

PART = -2
N_BUTTONS = 7


class AttentionChecks(Task):
    name = "attention"
    accompanies = True

    attention_checks: int = Field(0, ge=0, le=N_BUTTONS, description="How many come among the trials.")

    def plan(self, seat: Seat) -> list[Part]:
        """Each falls in its own stretch of the trials that count, and asks for another button."""
        if not (n := self.attention_checks) or not seat.main:
            return []
        rng, first = np.random.default_rng([seat.seed, n]), sum(trial.practice for trial in seat.main.trials)
        shares = (np.arange(n) + rng.uniform(0.2, 0.8, n)) / n
        due = (first + shares * ((seat.main.n_trials or 0) - first)).astype(int).tolist()
        asked = (1 + rng.permutation(N_BUTTONS)[:n]).tolist()
        trials = [Trial(shown={"asked": each, "due": at}) for each, at in zip(asked, due, strict=True)]
        return [Part(self.name, n, in_blocks(trials), final=True, number=PART)]

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        require_button(value, N_BUTTONS)
        return part.trial(number)

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        """A check comes once the main part has as many answers as its `due` says."""
        shown = [trial.shown for trial in part.trials if trial.shown]
        return {name: [each[name] for each in shown] for name in ("asked", "due")} | {"steps": N_BUTTONS}


class Attention(NamedTuple):
    passed: int = 0
    failed: int = 0


def attention_results(connection: Connection, *which: ColumnElement[bool]) -> dict[int, Attention]:
    """For those of these sessions that have answered a check."""
    query = select(sessions.c.id, answers.c.value, answers.c.shown).join_from(sessions, answers)
    found = connection.execute(query.where(answers.c.part == PART, *which))
    counts = Counter((row.id, row.value == row.shown["asked"]) for row in found)
    return {each: Attention(counts[each, True], counts[each, False]) for each, _ in counts}


TASK = AttentionChecks
