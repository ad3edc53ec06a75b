"""A session as its own browser gets it. Nothing that is known about a walker goes with a trial."""

from collections.abc import Sequence
from typing import Any

from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import MIN_WALKERS, Design
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.trials import Trial


def present_task(
    design: Design, walker_set: WalkerSet, scales: Sequence[Scale], trials: Sequence[Trial]
) -> dict[str, Any]:
    """What a stored session and a preview share."""
    listed = [scale.model_dump() for scale in scales]
    ids = walker_set.ids
    return {
        **(listed[0] if listed else dict.fromkeys(Scale.model_fields)),
        "scales": listed,
        "task": design.task,
        "instructions": design.instructions,
        "steps": design.steps,
        "display_s": design.display_s,
        "answers_after_display": design.answers_after_display,
        "min_walkers": MIN_WALKERS,
        "trials": [
            {"walker": ids[walker], "view": view, "scale": scale, "practice": practice}
            for walker, view, scale, practice in trials
        ],
    }
