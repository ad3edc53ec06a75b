"""A study that tests an axis, as it is first offered."""

from itertools import islice

import numpy as np

from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.order import AVERAGE
from eigenwalker.studies.definition import Definition
from eigenwalker.studies.templates import CONSENT
from eigenwalker.tasks.morph.morphs import FrozenAxis, Morphs
from eigenwalker.tasks.registry import TASKS
from eigenwalker.text import MAX_LABEL_LENGTH
from eigenwalker.validation import refusing_invalid

RECORDED_CARRIERS, TRIED_CARRIERS = 3, 100
WIDEST = 2


def validation_study(
    task: str, walker_set: WalkerSet, axis: FrozenAxis, wording: tuple[str, str, str]
) -> Definition:
    """`wording` is the attribute and its labels. The recorded carriers can be moved as far as the average."""
    kind = TASKS[task]
    assert issubclass(kind, Morphs)
    manner, shares, repeats, instructions = kind.offer
    widest = min(WIDEST, *map(abs, axis.reach(walker_set, AVERAGE)))
    tried = np.random.default_rng(0).permutation(walker_set.ids)[:TRIED_CARRIERS].tolist()
    fitting = (name for name in tried if min(map(abs, axis.reach(walker_set, name))) >= widest)
    attribute, low, high = (text[:MAX_LABEL_LENGTH] for text in wording)
    fields = {
        "title": f"{attribute}: {manner}",  # Participants see it.
        "task": task,
        "set": walker_set.digest,
        "axis": axis,
        "scales": [{"attribute": attribute, "low_label": low, "high_label": high}],
        "carriers": [AVERAGE, *sorted(islice(fitting, RECORDED_CARRIERS))],
        "alphas": [round(share * widest, 2) for share in shares],
        "repeats": repeats,
        "instructions": f"{instructions} Go by your first impression.",
        "consent_text": CONSENT,
        "shows_result": False,
    }
    with refusing_invalid():
        return Definition.model_validate(fields)
