"""Orders of views and hands of walkers that come out even over a study's participants."""

from functools import lru_cache
from itertools import permutations

import numpy as np

from eigenwalker.arrays import Ints

ALL_ORDERS_UP_TO = 4


@lru_cache(maxsize=64)
def view_orders(views: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Every order of a few views; for more, a Williams square, in which each follows each equally often."""
    n = len(views)
    if n <= ALL_ORDERS_UP_TO:
        return list(permutations(views))
    first = [(place + 1) // 2 * (1 if place % 2 else -1) for place in range(n)]
    rows = [tuple(views[(index + shift) % n] for index in first) for shift in range(n)]
    return rows + [row[::-1] for row in rows if n % 2]


def hand_of_walkers(walkers: Ints, size: int, study_seed: int, turn: int) -> Ints:
    """The walkers for a group's participant number `turn`.

    Hands are dealt from a deck that is shuffled anew whenever it runs out, so all walkers are seen about
    equally often and in changing company. The last hand of a deck is filled up from its start.
    """
    if size == len(walkers):
        return walkers
    deck_number, hand = divmod(turn, -(-len(walkers) // size))
    deck = np.random.default_rng([study_seed, deck_number]).permutation(walkers)
    return np.sort(deck.take(np.arange(hand * size, (hand + 1) * size), mode="wrap"))
