"""Within `alpha_range`, an axis shows what its labels say."""

import numpy as np
import pytest

from eigenwalker.gait import walker as w
from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.conditions import CONDITIONS, rated_space
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.measures import measure
from eigenwalker.gait.reach import alpha_range
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.walker_set import built_in
from tests.support.cues import cue_families


def assert_keeps_its_meaning(axis):
    low, high = axis.alpha_range
    assert -6 <= low <= -2
    assert 2 <= high <= 6
    walkers = axis.mean + np.linspace(low, high, 41)[:, None] * axis.step
    assert_arms_oppose_legs(walkers)
    along, usual = measure(walkers), measure(axis.mean)
    differences = explain(axis.space, axis.step).differences
    for each in (each for each in differences if abs(each.effect) > max(0.3, abs(differences[0].effect) / 3)):
        rising = np.sign(each.change) * along[each.measure]
        assert (np.maximum.accumulate(rising) - rising).max() <= abs(usual[each.measure]) / 10


def assert_arms_oppose_legs(walkers):
    forwards = w.poses(walkers, w.cycle(20))[..., 0]
    forwards -= forwards.mean(axis=1, keepdims=True)
    for wrist, ankle in ((w.LEFT_WRIST, w.LEFT_ANKLE), (w.RIGHT_WRIST, w.RIGHT_ANKLE)):
        assert (forwards[..., wrist] * forwards[..., ankle]).sum(axis=1).max() < 0


@pytest.mark.parametrize("method", ["bayes", "paper"])
@pytest.mark.parametrize("condition", CONDITIONS[:4])
def test_nothing_turns_back_and_no_arm_changes_step(rng, condition, method):
    space = rated_space(built_in(), condition)
    for cues in cue_families(space).values():
        for name in (name for name, values in cues.items() if values.std() > 1e-5):
            rated = rng.permutation(40)[: rng.choice([20, 40])]
            rater = SimulatedRater.judging(cues, {name: rng.choice([-1, 1])}, rng.choice([0, 0.5, 1]))
            assert_keeps_its_meaning(fit_axis(space, rated, rater.rate(rated, rng), method))


def test_the_range_ends_at_still_arms_and_is_cut_only_where_it_must_be(space, cues):
    arms = fit_axis(space, range(40), cues["arm_swing"])
    low, high = arms.alpha_range
    assert measure(arms.at(low))["arm_swing"] < measure(arms.mean)["arm_swing"] / 3
    assert (high, arms.step_length) == (6, pytest.approx(1, abs=0.01))
    assert fit_axis(space, range(40), -cues["arm_swing"]).alpha_range == (-high, -low)
    assert fit_axis(space, range(40), cues["height"]).alpha_range == (-6, 6)


def test_a_walker_with_quiet_arms_has_less_far_to_go(space, cues):
    arms = fit_axis(space, range(40), cues["arm_swing"])
    assert -1.5 < alpha_range(space, arms.step, arms.at(-1))[0] < -0.5
