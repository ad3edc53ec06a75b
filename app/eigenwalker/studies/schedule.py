"""Which trials a participant gets."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product

import numpy as np

from eigenwalker.arrays import Ints
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import Design
from eigenwalker.sessions.trials import Trial
from eigenwalker.studies.true_sex import FEMALE, MALE, right_answers, sex_named

MAX_TRIALS = 5000
MIN_OF_EACH_SEX = 3
ALL_ORDERS_UP_TO = 4


@dataclass(frozen=True)
class Cell:
    """One of the variants of a study that participants are dealt to evenly."""

    condition: Condition
    views: tuple[int, ...]


@lru_cache(maxsize=64)
def _view_orders(views: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Every order of a few views; for more, a Williams square, in which each follows each equally often."""
    n = len(views)
    if n <= ALL_ORDERS_UP_TO:
        return list(permutations(views))
    first = [(place + 1) // 2 * (1 if place % 2 else -1) for place in range(n)]
    rows = [tuple(views[(index + shift) % n] for index in first) for shift in range(n)]
    return rows + [row[::-1] for row in rows if n % 2]


def cells(design: Design) -> list[Cell]:
    """A session's `cell` is a position in this list."""
    if design.form is not None:
        return [Cell("full", ())] * len(design.form.groups)
    orders = _view_orders(design.views) if design.counterbalanced else [design.views]
    return [Cell(condition, order) for condition, order in product(design.conditions, orders)]


def study_walkers(design: Design, walker_set: WalkerSet) -> Ints:
    return np.flatnonzero(right_answers(walker_set)) if design.task == "sex" else np.arange(len(walker_set))


def walkers_each(design: Design, walker_set: WalkerSet) -> int:
    return min(len(study_walkers(design, walker_set)), design.walkers_each or len(walker_set))


def count_trials(design: Design, walker_set: WalkerSet) -> int:
    if design.form is not None:
        return design.form.n_trials
    blocks = len(design.views) * max(len(design.scales), 1)
    return design.practice_trials + blocks * design.repeats * walkers_each(design, walker_set)


def require_runnable(design: Design, walker_set: WalkerSet) -> None:
    if design.task == "sex":
        scale = design.scales[0]
        if sex_named(scale.low_label) == MALE or sex_named(scale.high_label) == FEMALE:
            raise InvalidInputError("In a sex judgement the first label must mean female.", field="scales")
        _, females, males = np.bincount(right_answers(walker_set), minlength=3)
        if min(females, males) < MIN_OF_EACH_SEX:
            raise InvalidInputError(
                f"A sex judgement needs {MIN_OF_EACH_SEX} walkers whose attribute 'sex' is female and "
                f"{MIN_OF_EACH_SEX} male ones, and this set has {females} and {males}.",
                field="set",
            )
    if (trials := count_trials(design, walker_set)) > MAX_TRIALS:
        raise InvalidInputError(
            f"Each participant would get {trials} trials, and the limit is {MAX_TRIALS}: "
            "use fewer walkers, views, scales or repeats.",
            field="walkers_each",
        )


def hand_of_walkers(design: Design, walker_set: WalkerSet, study_seed: int, turn: int) -> Ints:
    """The walkers for a group's participant number `turn`.

    Hands are dealt from a deck that is shuffled anew whenever it runs out, so all walkers are seen about
    equally often and in changing company. The last hand of a deck is filled up from its start.
    """
    walkers, size = study_walkers(design, walker_set), walkers_each(design, walker_set)
    if size == len(walkers):
        return walkers
    deck_number, hand = divmod(turn, -(-len(walkers) // size))
    deck = np.random.default_rng([study_seed, deck_number]).permutation(walkers)
    return np.sort(deck.take(np.arange(hand * size, (hand + 1) * size), mode="wrap"))


def plan_trials(design: Design, cell: Cell, walkers: Ints, seed: int) -> list[Trial]:
    """Practice, then a block for each view and scale. Each pass through a block shuffles all walkers."""
    if design.form is not None:
        return [Trial(0, 90)] * design.form.n_trials
    rng = np.random.default_rng(seed)
    scales = rng.permutation(max(len(design.scales), 1)).tolist()
    practised = np.resize(rng.permutation(walkers), design.practice_trials).tolist()
    trials = [Trial(walker, cell.views[0], scales[0], practice=True) for walker in practised]
    for view, scale, _ in product(cell.views, scales, range(design.repeats)):
        order = rng.permutation(walkers).tolist()
        if trials and order[0] == trials[-1].walker:
            order.reverse()  # The same walker twice running would look like a missed click.
        trials += [Trial(walker, view, scale) for walker in order]
    return trials
