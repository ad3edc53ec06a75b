"""Orders of blocks and hands of walkers that come out even over a study's participants."""

from collections.abc import Sequence
from itertools import permutations
from typing import TypeVar

import numpy as np

from eigenwalker.arrays import Ints

ALL_ORDERS_UP_TO = 4

T = TypeVar("T")


def williams_square(items: Sequence[T]) -> list[tuple[T, ...]]:
    """Orders in which each item takes each place, and follows each other, equally often."""
    n = len(items)
    first = [(place + 1) // 2 * (1 if place % 2 else -1) for place in range(n)]
    rows = [tuple(items[(index + shift) % n] for index in first) for shift in range(n)]
    return rows + [row[::-1] for row in rows if n % 2 and n > 1]


def view_orders(views: tuple[int, ...]) -> list[tuple[int, ...]]:
    return list(permutations(views)) if len(views) <= ALL_ORDERS_UP_TO else williams_square(views)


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
