from typing import Any

from pydantic import Field

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.gait.blind_check import check_state
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.tasks.check.standing import CHECK, standings
from eigenwalker.tasks.task import Seat, Task, require_side


class BlindCheck(Task):
    name = "check"
    accompanies = True

    blind_check: bool = Field(False, description="Whether each participant's axis is tested after rating.")

    def require_runnable_beside(self, main: Task, walker_set: WalkerSet) -> None:
        if not self.blind_check:
            return
        parts = main.plan(Seat(walker_set, main.cells()[0], seed=0))
        if len({trial.walker for part in parts for trial in part.trials}) < MIN_WALKERS:
            message = f"The blind check needs each participant to rate at least {MIN_WALKERS} walkers."
            raise InvalidInputError(message, field="blind_check")

    def plan(self, seat: Seat) -> list[Part]:
        """It gets its pairs once there is an axis. A visit gets the whole part only then."""
        return [Part(self.name, None, final=True, number=CHECK)] * self.blind_check

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        """The bound on guessers holds only for choices that come in order and stop at the end."""
        require_side(value)
        given, pairs = earlier(), part.trials
        hits = [
            given[n] == pair.shown["high_side"] for n, pair in enumerate(pairs[: len(given)]) if pair.shown
        ]
        if not pairs or number > len(given) or (number == len(given) and check_state(hits) != "open"):
            raise ConflictError(_("This pair is not the one that is being asked."), field="trial")
        return pairs[number]

    def present(self, part: Part, walker_set: WalkerSet) -> dict[str, Any]:
        """Times and sizes that were set for one walker might make a pair impossible."""
        return dict.fromkeys(["display_s", "min_display_s", "answers_after_display", "walker_deg"])

    def live(self, cohort: Cohort, condition: Condition | None) -> dict[str, Any]:
        if not self.blind_check:
            return {}
        counted = [session.id for session, _rated in cohort.attendees if session.counts]
        found = standings(cohort.snapshot, sessions.c.id.in_(counted))
        over = [each.state for each, _choices in found if each.blind and each.state != "open"]
        return {"check": {"taken": len(over), "passed": over.count("passed")}}


TASK = BlindCheck
