"""The p value and the verdict. benchmarks/accuracy.py measures the same on many more raters."""

import numpy as np
import pytest

from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.permutation import permutation_p
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.verdict import judge
from tests.support.cues import odd_traits
from tests.support.simulations import HABITS, n_fooled, visit


def test_a_permutation_p_is_the_share_of_arrangements_that_do_as_well():
    values = np.array([6.0, 1, 1, 1, 1, 1, 1, 1, 1, 1])
    assert permutation_p(lambda rows: rows[:, 0], values) == pytest.approx(1 / 10, abs=0.02)
    apart = np.isin(np.arange(10), [0, 3, 4, 9])
    assert permutation_p(lambda rows: rows[:, 0], values, apart) == pytest.approx(1 / 4, abs=0.03)
    assert permutation_p(lambda rows: rows[:, 1], values) == 1


@pytest.mark.parametrize("method", ["bayes", "paper"])
def test_p_values_of_random_clicks_are_uniform(space, rng, method):
    p = np.sort(
        [
            fit_axis(space, visit(space, rng)[:20], HABITS["skewed"](rng)[:20], method).p_value
            for _ in range(150)
        ]
    )
    # The Kolmogorov-Smirnov bound at 1%.
    assert np.abs(p - np.linspace(0, 1, 150)).max() < 1.63 / 150**0.5


def test_random_clickers_who_look_after_every_rating_are_seldom_called_consistent(space):
    # Of 30, five or more would happen less than 2% of the time at the promised rate.
    assert sum(n_fooled(space, habit, 6) for habit in HABITS.values()) <= 4


def test_ratings_that_only_change_with_time_are_not_mistaken_for_distance_from_the_average(space, rng):
    assert not any(judge(space, visit(space, rng)[:40], [6] * 20 + [1] * 20).consistent for _ in range(10))


def test_a_careful_rater_is_called_consistent(space, cues, rng):
    order = visit(space, rng)[:30]
    values = SimulatedRater.judging(cues, {"arm_swing": 1, "cadence": 1}, 0.15).rate(order, rng)
    axis = fit_axis(space, order, values)
    assert judge(space, order, values).kind == "linear"
    assert axis.p_value < 0.005 and axis.loo_r > 0.7


@pytest.mark.parametrize("kind", ["asymmetry", "distance"])
@pytest.mark.parametrize("sign", [1, -1])
def test_traits_without_a_direction_are_named_with_their_ends(space, rng, kind, sign):
    rater, order = SimulatedRater.judging(odd_traits(space), {kind: sign}, 0.1), visit(space, rng)[:40]
    verdict = judge(space, order, rater.rate(order, rng))
    assert (verdict.kind, verdict.rises) == (kind, sign > 0)
    assert np.corrcoef(verdict.scores, rater.trait)[0, 1] > 0.8


def test_a_trait_that_takes_sides_is_a_direction(space, rng):
    tilt = space.coefficients[:, 1] - space.coefficients[:, 25]
    order = visit(space, rng)
    values = SimulatedRater.judging({"tilt": tilt}, {"tilt": 1}, 0.1).rate(order, rng)
    assert np.corrcoef(fit_axis(space, order, values).scores, tilt)[0, 1] > 0.8


def test_a_private_taste_is_called_repeatable_once_the_repeats_show_it(space, rng):
    order = visit(space, rng)
    values = SimulatedRater(space.scores[:, 30], 0.3).rate(order, rng)
    assert [judge(space, order[:count], values[:count]).kind for count in (40, 120)] == [
        "unclear",
        "repeatable",
    ]


def test_a_different_constant_answer_in_each_pass_is_no_evidence(space, rng):
    assert not judge(space, visit(space, rng)[:100], [1] * 40 + [6] * 40 + [3] * 20).consistent
