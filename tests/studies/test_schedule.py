from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.scale import Scale
from eigenwalker.tasks.rating.schedule import hand_of_walkers
from eigenwalker.tasks.rating.task import Rating
from eigenwalker.tasks.task import Seat

SCALES = [Scale(attribute=name, low_label="low", high_label="high") for name in "ABC"]

designs = st.builds(
    Rating,
    informative_first=st.booleans(),
    scales=st.lists(st.sampled_from(SCALES), unique=True),
    views=st.lists(st.integers(0, 180), min_size=1, max_size=5, unique=True),
    repeats=st.integers(1, 3),
    practice_trials=st.integers(0, 50),
    walkers_each=st.none() | st.integers(3, 60),
)


@given(designs, st.integers(0, 2**48))
def test_each_walker_comes_equally_often_in_each_block_and_the_seed_gives_the_order(design, seed):
    seat = Seat(built_in(), design.cells()[-1], seed, 1, seed)
    [part] = design.plan(seat)
    trials, passes = part.trials, len(design.views) * max(len(design.scales), 1) * design.repeats
    assert (
        len(trials) == part.n_trials == design.practice_trials + passes * min(design.walkers_each or 40, 40)
    )
    assert all(trial.practice for trial in trials[: design.practice_trials])
    assert trials[-1] == part.trial(len(trials) - 1)
    assert set(Counter(trials[design.practice_trials :]).values()) == {design.repeats}
    assert all(before.walker != after.walker for before, after in pairwise(trials))
    assert [part] == design.plan(seat)


@pytest.mark.parametrize("n_views", range(2, 9))
def test_each_view_comes_first_and_follows_each_other_equally_often(n_views):
    orders = [cell.variant for cell in Rating(views=tuple(range(n_views))).cells()]
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(follows), len(set(follows.values()))) == (n_views * (n_views - 1), 1)
    assert set(Counter(order[0] for order in orders).values()) == {len(orders) // n_views}


def test_parts_of_a_set_cover_it_evenly_and_overlap():
    hands = [hand_of_walkers(np.arange(40), 10, 1, turn) for turn in range(12)]
    assert np.bincount(np.concatenate(hands)).tolist() == [3] * 40
    assert len(set(map(tuple, hands))) == 12
