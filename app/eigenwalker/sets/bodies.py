"""Tells a person's folder from a group's, such as "patients", by the limbs of the walkers in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from eigenwalker import mocap
from eigenwalker.gait import walker as w
from eigenwalker.gait.vectors import length
from eigenwalker.sets.takes import Take

Fitted = tuple[Take, mocap.Fit]
LIMBS = (
    (w.LEFT_SHOULDER, w.LEFT_ELBOW), (w.LEFT_ELBOW, w.LEFT_WRIST),
    (w.LEFT_HIP, w.LEFT_KNEE), (w.LEFT_KNEE, w.LEFT_ANKLE),
)  # fmt: skip
SAME_LIMBS_WITHIN = 0.05
# Among files side by side, the odd one with a slipped marker makes no second person.
ENOUGH_ALIKE = 0.75


def _share_alike(trials: Sequence[Fitted]) -> float:
    """The share of the walkers whose four limbs are as long as those of the most typical one."""
    frames = w.poses(np.stack([fit.coefficients for _, fit in trials]), w.cycle(16))
    starts, ends = np.array(LIMBS).T
    both_sides = np.stack([frames, frames[..., w.OTHER_SIDE, :]])
    limbs = np.log(length(both_sides[..., starts, :] - both_sides[..., ends, :]).mean(axis=(0, 2)))
    typical = limbs[np.abs(limbs - np.median(limbs, axis=0)).max(axis=1).argmin()]
    return float((np.abs(limbs - typical).max(axis=1) <= SAME_LIMBS_WITHIN).mean())


def people_in(folder: str, trials: Sequence[Fitted]) -> Iterator[tuple[str, Sequence[Fitted]]]:
    """The folder as one person if it shows one body, and otherwise the people in each thing that it holds."""
    inside: dict[str, list[Fitted]] = defaultdict(list)
    for trial, fit in trials:
        inside["/".join(trial.file.split("/")[: folder.count("/") + 2])].append((trial, fit))
    only_files = all(trial.file in inside for trial, _ in trials)
    if len(trials) == 1 or _share_alike(trials) >= (ENOUGH_ALIKE if only_files else 1):
        yield folder, trials
    elif only_files:
        yield from inside.items()
    else:
        for name, own in inside.items():
            yield from people_in(name, own)
