"""A session as its own browser gets it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from eigenwalker.formatting import markdown
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import MIN_WALKERS, Design
from eigenwalker.sessions.scale import Scale, SessionScale, listed
from eigenwalker.sessions.trials import MAIN, Part
from eigenwalker.tasks.registry import task_of
from eigenwalker.web.language import current_language

# Every session's reply has these, whether its main task has a use for them or not.
_UNUSED = {
    **dict.fromkeys([*Scale.model_fields, "steps", "display_s"]),
    **{"answers_after_display": False, "min_walkers": MIN_WALKERS, "trials": []},
}


def present_parts(
    design: Design,
    walker_set: WalkerSet,
    scales: Sequence[SessionScale],
    parts: Sequence[Part],
    values: Callable[[int], Mapping[int, Any]] = lambda part: {},
) -> dict[str, Any]:
    """What a stored session and a preview share. The main part's own fields are the reply's."""
    reply: dict[str, Any] = _UNUSED | design.least_window | (scales[0].model_dump() if scales else {})
    reply |= {"scales": listed(scales), "task": design.task, "instructions": design.instructions, "parts": []}
    instructions = current_language().text(design.instructions)
    reply["instructions_html"] = instructions.strip() and str(markdown(instructions))
    for part in sorted(parts, key=lambda part: part.number):
        entry = {"part": part.number, "task": part.task, "n_trials": part.n_trials, "final": part.final}
        entry["answers"] = [{"trial": trial, "value": value} for trial, value in values(part.number).items()]
        (reply if part.number == MAIN else entry).update(task_of(design, part.task).present(part, walker_set))
        reply["parts"].append(entry)
    return reply | {"n_trials": sum(part.n_trials or 0 for part in parts)}
