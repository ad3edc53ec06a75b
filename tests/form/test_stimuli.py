import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.form.figures import MIRROR, figure, nearest_limb
from eigenwalker.form.samples import draw, patches, shuffled

both = pytest.mark.parametrize("name", ["walker", "square"])


def test_the_walker_has_eleven_points_is_nine_degrees_tall_and_faces_left():
    walker = figure("walker")
    assert walker.dots.shape == (30, 11, 2)
    assert np.ptp(walker.dots[..., 1]) == pytest.approx(9)
    # Knees bend forwards: they lie ahead of the line from pelvis to ankle.
    pelvis, knee, ankle = walker.dots[:, 2], walker.dots[:, 7], walker.dots[:, 8]
    assert (knee - (pelvis + ankle) / 2)[:, 0].mean() < -0.1


def test_the_walkers_cycle_closes_without_a_jump():
    dots = figure("walker").dots
    seam = np.linalg.norm(dots[-1][:, None] - dots[0], axis=-1).min(axis=1)
    assert seam.max() <= 1.1 * np.linalg.norm(np.diff(dots, axis=0), axis=-1).max()


def test_the_square_turns_clockwise_by_six_degrees_and_its_templates_span_a_quarter_turn():
    square = figure("square")

    def turns(edges):
        return np.diff(np.degrees(np.arctan2(edges[:, 0, 0, 1], edges[:, 0, 0, 0])))

    assert turns(square.limbs) == pytest.approx(np.full(14, -6))
    assert turns(square.templates) == pytest.approx(np.full(7, -90 / 8))
    assert np.ptp(square.dots[..., 1], axis=1).mean() == pytest.approx(9, abs=0.02)


def test_the_square_shows_one_patch_on_each_edge_and_the_walker_two_anywhere():
    square, walker = figure("square"), figure("walker")
    assert (square.site_places[0][draw(square, 1, range(20))] == [0, 1, 2, 3]).all()
    samples = draw(walker, 1, range(1000))
    assert samples.shape == (1000, 60, 2)
    assert np.bincount(samples.ravel()) == pytest.approx(np.full(256, samples.size / 256), rel=0.2)


@both
@given(seed=st.integers(0, 2**63), direction=st.integers(0, 1))
def test_position_comes_from_one_direction_and_orientation_from_the_other(name, seed, direction):
    shape = figure(name)
    shown = patches(shape, draw(shape, seed, [0])[0], direction)
    own = shape.limbs[np.arange(60) % shape.n_postures] * (MIRROR if direction else 1)
    assert nearest_limb(shown[..., :2], own)[0].max() < 1e-3
    assert np.abs(np.sin(nearest_limb(shown[..., :2], own * MIRROR)[1] - shown[..., 2])).max() < 1e-6


def test_the_nearest_limb_is_measured_to_the_segment_not_its_line():
    limbs = np.array([[[0, 0], [1, 0]], [[5, -3], [5, 3]]], dtype=float)
    distances, angles = nearest_limb(np.array([[4.0, 0.1], [0.5, -0.5]]), limbs)
    assert distances == pytest.approx([1, 0.5])
    assert angles == pytest.approx([np.pi / 2, 0])


def test_stored_seeds_keep_their_meaning():
    expected = hashlib.shake_128(b"42/samples/7").digest(120)
    assert draw(figure("walker"), 42, [6, 7])[1].tobytes() == expected
    assert draw(figure("square"), 42, [7])[0, 0].tolist() == [20, 83, 185, 218]
    assert shuffled(range(8), 42, "conditions") == [2, 5, 6, 4, 7, 1, 3, 0]
