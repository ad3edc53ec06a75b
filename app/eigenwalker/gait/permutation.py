"""Permutation tests: how often do the same ratings, dealt to the walkers at random, fit as well?"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Bools, Floats

# 1,999 shuffles in all. Small batches stay in the processor's cache and let a hopeless test stop early.
BATCHES = (39, 120, 240, *[400] * 4)
SHUFFLES = sum(BATCHES)
# Ratings on six steps tie often, and rounding must not break a tie in their favour.
TIE = 1e-3


@cache
def _decks(batch: int, size: int) -> NDArray[np.unsignedinteger]:
    """Rows of the numbers below `size` in random order. Only powers of two are asked for, so few are kept."""
    places = np.tile(np.arange(size, dtype=np.min_scalar_type(size)), (BATCHES[batch], 1))
    return np.random.default_rng(batch).permuted(places, axis=1)


def _shuffles(batch: int, count: int, n_apart: int) -> NDArray[np.unsignedinteger]:
    """Rows that rearrange `count` places, the first `n_apart` among themselves.

    Any part of a shuffled deck is shuffled too, and picking it out is much faster than shuffling anew.
    """
    decks = _decks(batch, 1 << (count - 1).bit_length())
    parts = (decks < n_apart, (decks >= n_apart) & (decks < count))
    return np.hstack([decks[part].reshape(len(decks), -1) for part in parts])


def permutation_p(
    strength: Callable[[Floats], Floats], values: Floats, apart: Bools | None = None, give_up_above: float = 1
) -> float:
    """The p value of `strength`, which scores rows of values. Equal input gives an equal result.

    The values marked `apart` are shuffled only among themselves. Once p is certain to exceed `give_up_above`,
    the test stops and returns 1.
    """
    apart = np.zeros(len(values), dtype=bool) if apart is None else apart
    order = np.argsort(~apart, kind="stable")
    observed = strength(values[None])[0]
    as_strong = 1
    for batch in range(len(BATCHES)):
        shuffled = values[order].take(_shuffles(batch, len(values), int(apart.sum()))[:, order.argsort()])
        as_strong += int((strength(shuffled) >= observed - TIE).sum())
        if as_strong / (SHUFFLES + 1) > give_up_above:
            return 1
    return as_strong / (SHUFFLES + 1)
