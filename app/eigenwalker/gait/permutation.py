"""Permutation tests: how often do the same ratings, dealt to the walkers at random, fit as well?"""

from collections.abc import Callable, Sequence

import numpy as np

from eigenwalker.arrays import Floats, Ints

# 1,999 shuffles in all. Small batches stay in the processor's cache and let a hopeless test stop early.
BATCHES = (39, 120, 240, *[400] * 4)
SHUFFLES = sum(BATCHES)
# Ratings on six steps tie often, and rounding must not break a tie in their favour.
TIE = 1e-3


def permutation_p(
    strength: Callable[[Floats], Floats],
    values: Floats,
    blocks: Sequence[Ints] = (),
    give_up_above: float = 1,
) -> float:
    """The p value of `strength`, which scores rows of values. Equal input gives an equal result.

    Values are shuffled within `blocks` of positions, or all together. Once p is certain to exceed
    `give_up_above`, the test stops and returns 1.
    """
    rng = np.random.default_rng(0)
    observed = strength(values[None])[0]
    as_strong = 1
    for size in BATCHES:
        shuffled = np.tile(values, (size, 1))
        for block in blocks or [np.arange(len(values))]:
            shuffled[:, block] = rng.permuted(shuffled[:, block], axis=1)
        as_strong += int((strength(shuffled) >= observed - TIE).sum())
        if as_strong > give_up_above * (SHUFFLES + 1):
            return 1
    return as_strong / (SHUFFLES + 1)
