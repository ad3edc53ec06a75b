"""The blind check's arithmetic, and what a rater went by."""

import numpy as np
import pytest

from eigenwalker.gait.attribution import attribute
from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.blind_check import MAX_PAIRS, check_state, make_pair
from eigenwalker.gait.order import informative_order
from eigenwalker.gait.scramble import invert
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.walker import poses
from tests.axis.test_reach import assert_arms_oppose_legs
from tests.support.cues import FAMILIES
from tests.support.simulations import blind_check


def test_counting_every_run_of_guesses_gives_under_one_in_forty():
    def chance(hits):
        assert len(hits) <= MAX_PAIRS
        state = check_state(hits)
        return (chance([*hits, True]) + chance([*hits, False])) / 2 if state == "open" else state == "passed"

    assert chance([]) == pytest.approx(233 / 2**14)
    assert [check_state([True] * n) for n in (6, 7)] == ["open", "passed"]
    assert check_state([False] * 3 + [True] * 30) == "failed"
    assert check_state([True] * 7 + [False] * 7) == "passed"


def test_raters_at_half_noise_pass_in_few_pairs(space, rng):
    runs = [blind_check(space, family, 0.5, rng) for family in FAMILIES.values() for _ in range(16)]
    passed, pairs = np.transpose(runs)
    assert passed.mean() >= 0.85
    assert np.median(pairs) <= 8


def test_a_pair_is_one_rated_walker_moved_both_ways_and_differs_in_nothing_else(space, cues):
    axis = fit_axis(space, range(10, 30), cues["arm_swing"][10:30])
    pairs = [make_pair(axis, seed, number) for seed in range(6) for number in range(MAX_PAIRS)]
    assert 0.35 < np.mean([pair.high_side == "right" for pair in pairs]) < 0.65
    assert len({pair.carrier for pair in pairs[:MAX_PAIRS]}) == MAX_PAIRS
    for pair in pairs:
        assert pair.carrier in axis.rated
        assert 1 <= pair.alpha <= -axis.alpha_range[0]
        towards_right = 2 * pair.alpha * (1 if pair.high_side == "right" else -1)
        assert np.diff(pair.walkers(axis), axis=0)[0] == pytest.approx(towards_right * axis.step)
        assert_arms_oppose_legs(pair.walkers(axis))
    assert make_pair(axis, 0, 3) == pairs[3]
    left, right = pairs[0].clips(axis, "inverted")
    assert left.frames.shape == right.frames.shape
    assert left.frames[:1] == pytest.approx(poses(invert(pairs[0].walkers(axis)[0]), np.zeros(1)))


def test_a_follower_of_one_measure_is_told_that_one_and_a_clicker_none(space, cues, rng):
    def followed(rater):
        rated = informative_order(space, rng, 20)
        return [cue.measure for cue in attribute(fit_axis(space, rated, rater.rate(rated, rng))).followed]

    for name in cues:
        rater = SimulatedRater.judging(cues, {name: 1}, 0)
        assert sum(followed(rater)[:1] == [name] for _ in range(10)) >= 9
    assert sum(bool(followed(SimulatedRater(cues["height"], 1))) for _ in range(100)) <= 5


def test_two_cues_are_both_named_and_twins_are_not_told_apart(space, cues):
    mixed = SimulatedRater.judging(cues, {"height": 1, "lean": -0.7}).trait
    assert [cue.measure for cue in attribute(fit_axis(space, range(40), mixed)).followed] == [
        "height",
        "lean",
    ]
    stride, bounce = (SimulatedRater.judging(cues, {name: 1}).trait for name in ("stride", "bounce"))
    alike = np.sort(np.argsort(np.abs(stride - bounce))[:12])
    found = attribute(fit_axis(space, alike, (stride + bounce)[alike].round()))
    assert {cue.measure for cue in found.followed + found.rivals} == {"stride", "bounce"}
    assert found.rivals
