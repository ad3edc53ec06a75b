from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.design import Design
from eigenwalker.sessions.scale import Scale
from eigenwalker.studies.schedule import cells, count_trials, hand_of_walkers, plan_trials

SCALES = [Scale(attribute=name, low_label="low", high_label="high") for name in "ABC"]

designs = st.builds(
    Design,
    scales=st.lists(st.sampled_from(SCALES), unique=True),
    views=st.lists(st.integers(0, 180), min_size=1, max_size=5, unique=True),
    repeats=st.integers(1, 3),
    practice_trials=st.integers(0, 50),
    walkers_each=st.none() | st.integers(3, 60),
)


@given(designs, st.integers(0, 2**48))
def test_each_walker_comes_equally_often_in_each_block_and_the_seed_gives_the_order(design, seed):
    walkers, cell = hand_of_walkers(design, built_in(), 1, seed), cells(design)[-1]
    trials = plan_trials(design, cell, walkers, seed)
    assert len(trials) == count_trials(design, built_in())
    assert all(trial.practice for trial in trials[: design.practice_trials])
    assert set(Counter(trials[design.practice_trials :]).values()) == {design.repeats}
    assert all(before.walker != after.walker for before, after in pairwise(trials))
    assert trials == plan_trials(design, cell, walkers, seed)


@pytest.mark.parametrize("n_views", range(2, 9))
def test_each_view_comes_first_and_follows_each_other_equally_often(n_views):
    orders = [cell.views for cell in cells(Design(views=tuple(range(n_views))))]
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(follows), len(set(follows.values()))) == (n_views * (n_views - 1), 1)
    assert set(Counter(order[0] for order in orders).values()) == {len(orders) // n_views}


def test_parts_of_a_set_cover_it_evenly_and_overlap():
    hands = [hand_of_walkers(Design(walkers_each=10), built_in(), 1, turn) for turn in range(12)]
    assert np.bincount(np.concatenate(hands)).tolist() == [3] * 40
    assert len(set(map(tuple, hands))) == 12
