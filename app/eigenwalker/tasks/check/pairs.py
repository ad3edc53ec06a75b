"""Beginning a check, and showing its pairs."""

import numpy as np

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import GivenAxis
from eigenwalker.gait.blind_check import MAX_PAIRS, Pair, make_pair
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import rated_space
from eigenwalker.i18n import _
from eigenwalker.sessions.store import Session, append_part, new_seed
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.check.standing import CHECK, read_standing
from eigenwalker.tasks.check.task import BlindCheck
from eigenwalker.tasks.rating.result import read_result

FROZEN_DECIMALS = 4


def begin(database: Database, session: Session) -> None:
    """Freezes the first scale's axis and every pair, so that changing a rating cannot steer the check.

    The sides come from a seed that is kept nowhere. Of two requests at once, the first one's check stands.
    """
    with database.read() as connection:
        if read_standing(connection, session) is None:
            raise ConflictError(_("This study has no blind check."))
        result = read_result(connection, session)
    if session.study_id is not None and result.n_unrated:
        raise ConflictError(_("In a study, the blind check comes after the last rating."))
    axis, seed, view = result.axis(), new_seed(), session.part().trial(0).view
    trials = [Trial(view=view, shown=make_pair(axis, seed, number)._asdict()) for number in range(MAX_PAIRS)]
    tested = {"step": axis.step.round(FROZEN_DECIMALS).tolist(), "n_ratings": len(result.values)}
    with database.write() as connection:
        append_part(
            connection, session.id, Part(BlindCheck.name, None, in_blocks(trials), tested, True, CHECK)
        )


def show_pair(session: Session, number: int) -> tuple[int | None, list[Clip]]:
    """The view, and the left and the right clip."""
    part, condition = session.part(CHECK), session.scales[0].condition
    line = GivenAxis(rated_space(session.walker_set, condition), np.array(part.data["step"]))
    trial = part.trial(number)
    return trial.view, Pair(**trial.shown or {}).clips(line, condition, session.seed)
