"""At α = ±6 the walker is still a walker."""

import numpy as np
import pytest

from eigenwalker.gait import walker as w
from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.space import Space

SHANK, THIGH, FOREARM = (w.LEFT_KNEE, w.LEFT_ANKLE), (w.LEFT_HIP, w.LEFT_KNEE), (w.LEFT_ELBOW, w.LEFT_WRIST)
TRUNK = (w.PELVIS, w.CLAVICLES)
OTHER_SHANK, OTHER_THIGH = (w.RIGHT_KNEE, w.RIGHT_ANKLE), (w.RIGHT_HIP, w.RIGHT_KNEE)
NEIGHBOURS = (
    (SHANK, OTHER_SHANK),
    (THIGH, OTHER_THIGH),
    (SHANK, OTHER_THIGH),
    (FOREARM, THIGH),
    (FOREARM, TRUNK),
)


def bone_lengths(frames):
    starts, ends = np.array(w.BONES).T
    return np.linalg.norm(frames[:, starts] - frames[:, ends], axis=-1)


def closest_approach(frames, one, other):
    first, second = (np.linspace(frames[:, start], frames[:, end], 12) for start, end in (one, other))
    return np.linalg.norm(first[:, None] - second, axis=-1).min()


def assert_walks(axis):
    usual = bone_lengths(w.poses(axis.mean, w.cycle(64)))
    for end in (axis.at(-6), axis.at(6)):
        assert end[-1] > 0.19 * axis.mean[-1]
        for side in (end, w.mirror(end)):
            frames = w.poses(side, w.cycle(64))
            assert min(closest_approach(frames, *pair) for pair in NEIGHBOURS) > 10
        assert (bone_lengths(w.poses(end, w.cycle(64))) / usual).min() > 0.49


@pytest.mark.parametrize("method", ["bayes", "paper"])
def test_the_axis_of_any_single_measure_keeps_a_walker(space, cues, method):
    for values in cues.values():
        assert_walks(fit_axis(space, np.arange(40), values, method))


@pytest.mark.parametrize("method", ["bayes", "paper"])
@pytest.mark.parametrize("noise", [0.5, 1])
def test_rated_and_random_axes_keep_a_walker_and_their_length(space, cues, rng, method, noise):
    lengths = []
    for _ in range(25):
        rated = rng.permutation(40)[:20]
        axis = fit_axis(space, rated, SimulatedRater.random(cues, rng, noise).rate(rated, rng), method)
        assert_walks(axis)
        lengths.append(axis.step_length)
    assert np.mean(np.abs(np.array(lengths) - 1) < 0.01) >= 0.9


def test_a_set_of_strollers_and_sprinters_gets_a_shorter_step_rather_than_a_negative_frequency(space):
    walkers = space.coefficients[:6].copy()
    walkers[:, -1] = [3, 3, 3, 12, 12, 12]
    axis = fit_axis(Space.from_coefficients(walkers), np.arange(6), walkers[:, -1])
    assert_walks(axis)
    assert 0 < axis.step_length < 0.9
