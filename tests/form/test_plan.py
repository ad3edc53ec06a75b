from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.form.plan import Plan
from eigenwalker.form.staircase import Staircase


def test_the_staircase_rises_after_position_falls_after_orientation_and_stops_at_its_floor():
    assert Staircase().levels([True, True, False]) == [0.3, 0.35, 0.4, 0.35]
    assert Staircase().levels([False] * 7 + [True])[-4:] == [0.05, 0.05, 0.05, 0.1]


def test_the_point_of_equality_ignores_the_approach():
    assert Staircase().point_of_equality([True] * 8 + [False, True] * 14) == pytest.approx(0.675)


@pytest.mark.parametrize(
    ("experiment", "length", "cells", "repeats"),
    [
        ("images", "full", 2, 240),
        ("surround", "full", 18, 10),
        ("crowd", "full", 18, 10),
        ("images", "classroom", 2, 72),
        ("crowd", "classroom", 18, 8),
    ],
)
def test_conditions_are_counterbalanced(experiment, length, cells, repeats):
    plan = Plan(experiment, length)
    trials = plan.trials(5, [0] * 36)
    assert [trial.number for trial in trials] == list(range(plan.n_trials))
    assert sum(trial.direction for trial in trials[:36]) == 18
    counts = Counter((trial.direction, trial.ratio, trial.context) for trial in trials[36:])
    assert list(counts.values()) == [repeats] * cells
    assert len({round(trial.frequency / trial.ratio, 9) for trial in trials[36:]}) == 1
    assert [trial.number for trial in trials if trial.starts_block] == list(range(36, plan.n_trials, 60))


@given(st.lists(st.integers(0, 1), min_size=40, max_size=40), st.integers(0, 39), st.integers(0, 2**63))
def test_later_answers_never_change_what_was_shown(answers, stop, seed):
    plan = Plan("surround")
    so_far = plan.trials(seed, answers[:stop])
    assert len(so_far) == (stop + 1 if stop < 36 else 216)
    assert so_far == plan.trials(seed, answers)[: len(so_far)]
