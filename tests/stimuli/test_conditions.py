import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.conditions import CONDITIONS, apply_condition
from eigenwalker.gait.mask import Mask
from eigenwalker.gait.scramble import invert, scramble_phases, scramble_positions, uniform
from eigenwalker.gait.stimulus import MAX_SEED, Stimulus
from eigenwalker.gait.walker import HEAD, LEFT_ANKLE, N_POSE, RIGHT_ANKLE, body_size, cycle, poses, terms
from eigenwalker.gait.walker_set import built_in

WALKERS = built_in().coefficients
seeds = st.integers(0, MAX_SEED)


def test_size_normalised_walkers_have_the_mean_size_and_their_own_tempo():
    shown = apply_condition(WALKERS, "size_normalised")
    assert body_size(shown) == pytest.approx(body_size(WALKERS).mean())
    assert np.array_equal(shown[:, -1], WALKERS[:, -1])


@pytest.mark.parametrize(
    ("condition", "shared", "kept"),
    [
        ("kinematics_only", slice(N_POSE), slice(N_POSE, None)),
        ("structure_only", slice(N_POSE, None), slice(N_POSE)),
    ],
)
def test_partial_conditions_share_the_rest_of_the_size_normalised_set(condition, shared, kept):
    normalised, shown = (apply_condition(WALKERS, each) for each in ("size_normalised", condition))
    assert np.allclose(shown[:, shared], normalised[:, shared].mean(axis=0))
    assert np.allclose(shown[:, kept], normalised[:, kept])


@pytest.mark.parametrize("condition", CONDITIONS)
def test_one_walker_is_shown_as_it_is_within_its_set(condition):
    alone = apply_condition(WALKERS[5:6], condition, 3, whole_set=WALKERS)
    assert np.allclose(alone[0], apply_condition(WALKERS, condition, 3)[5])


def test_an_unknown_condition_is_refused_with_the_choices():
    with pytest.raises(InvalidInputError, match=r"'sideways'.*kinematics_only"):
        apply_condition(WALKERS, "sideways")


def test_inversion_trades_head_and_ankle_heights_and_keeps_the_direction():
    upright, inverted = (poses(each, cycle(16)) for each in (WALKERS, invert(WALKERS)))
    assert np.allclose(inverted[..., :2], upright[..., :2])
    ankles = upright[:, :, [LEFT_ANKLE, RIGHT_ANKLE], 2].mean(axis=(1, 2))
    assert np.allclose(inverted[:, :, HEAD, 2].mean(axis=1), ankles)
    assert np.allclose(invert(invert(WALKERS)), WALKERS)


@given(seeds)
def test_scrambled_positions_keep_each_motion_and_the_walkers_height(seed):
    before, after = terms(WALKERS[0]), terms(scramble_positions(WALKERS[0], seed))
    assert np.array_equal(after[1:], before[1:])
    assert np.linalg.norm(after[0] - before[0], axis=1).mean() > 200
    assert after[0, :, 2].min() > 0
    assert after[0, :, 2].max() <= before[0, HEAD, 2]


@given(seeds)
def test_scrambled_phases_keep_each_path(seed):
    before, after = (poses(each, cycle(360)) for each in (WALKERS[0], scramble_phases(WALKERS[0], seed)))
    assert np.allclose(after.min(axis=0), before.min(axis=0), atol=0.1)
    assert np.allclose(after.max(axis=0), before.max(axis=0), atol=0.1)
    assert np.abs(after - before).max() > 50


@given(seeds, st.floats(-6, 6))
def test_steps_can_be_altered_apart_from_their_walker(seed, alpha):
    walker, step = WALKERS[0], (WALKERS[1] - WALKERS[2]) / 6
    altered = Stimulus(
        walker, inverted=True, scramble_positions=True, scramble_phases=True, seed=seed
    ).altered
    assert np.allclose(altered(walker + alpha * step), altered(walker) + alpha * altered(step))


def test_a_seed_means_the_same_in_every_release():
    assert uniform(7, "positions", 1, 2).tolist() == [[0.045664404007730974, 0.8564726111316869]]


def test_a_larger_mask_begins_with_the_smaller_one():
    assert np.array_equal(Mask.random(200, 4).places[:50], Mask.random(50, 4).places)
    assert not np.allclose(Mask.random(50, 5).places, Mask.random(50, 4).places)


def test_mask_dots_repeat_the_joints_and_favour_no_direction():
    mask, walker = Mask.random(60, 1), WALKERS[0]
    positions = Stimulus(walker, mask=60, seed=1).motion(32 * walker[-1] / (2 * np.pi)).positions
    motion = positions - positions.mean(axis=0)
    for dot, (joint, lead, facing) in enumerate(zip(mask.joints, mask.leads, mask.facings, strict=True)):
        expected = np.roll(motion[:, joint], -round(32 * lead), axis=0) * [facing, facing, 1]
        assert np.allclose(motion[:, 15 + dot], expected)
    assert np.allclose(positions[:, 15:].mean(axis=0), mask.places)
    assert not np.bincount(mask.joints, mask.facings).any()
