from functools import cache

import numpy as np
import pytest

from eigenwalker.errors import ConflictError
from eigenwalker.form.figures import figure
from eigenwalker.form.fitting import fit_weight
from eigenwalker.form.images import UNCORRECTED_Z, classification_image, correlate, model_image, regress
from eigenwalker.form.observer import Observer
from eigenwalker.form.samples import draw


@cache
def model(name):
    return model_image(figure(name)).z


def test_the_models_square_is_positive_at_the_corners_and_negative_at_mid_edge():
    from_middle = np.abs(figure("square").site_places[1] - 0.5)
    assert model("square")[:, from_middle > 0.4].mean() > UNCORRECTED_Z
    assert model("square")[:, from_middle < 0.2].mean() < -1


def test_the_models_walker_is_positive_at_the_feet_and_knees_and_negative_on_the_lower_trunk_only():
    walker = figure("walker")
    limb, place = walker.site_places
    names = np.array(walker.limb_names)[limb]
    assert model("walker")[:, (names == "shank") & (place > 0.8)].mean() > 1
    assert model("walker")[:, (names == "thigh") & (place > 0.8)].mean() > UNCORRECTED_Z
    assert model("walker")[:, (names == "trunk") & (place > 2 / 3)].mean() < -UNCORRECTED_Z
    # The paper's whole torso is negative and ours is not. The docs say so; this keeps them true.
    assert model("walker")[:, (names == "trunk") & (place < 2 / 3)].mean() > 0


def test_the_weights_agree_with_ordinary_multiple_regression_where_that_is_possible():
    samples = draw(figure("walker"), 0, range(6000))
    answers = (samples[:, 0] < 100).any(axis=1).astype(np.float32)
    design = np.eye(256)[samples[:, 0]].sum(axis=1)
    exact = np.linalg.lstsq(design - design.mean(axis=0), answers - answers.mean(), rcond=1e-9)[0]
    ours = regress(samples, answers[:, None])[:256, 0]
    assert np.corrcoef(ours, exact)[0, 1] > 0.97
    assert ours[:100].mean() == pytest.approx(exact[:100].mean(), rel=0.05)


def test_a_planted_spot_is_found_in_its_folded_posture():
    square = figure("square")
    samples = draw(square, 0, range(2000))
    image = classification_image(square, [(samples, samples[:, 33, 1] // 4 == 24)], permutations=50)
    posture, site = np.unravel_index(image.z.argmax(), image.z.shape)
    assert (posture, site) == (3, pytest.approx(97.5, abs=2))
    assert image.z.max() > image.corrected_z > 3


def test_observers_correlate_with_the_model_on_other_trials():
    walker = figure("walker")
    samples = draw(walker, 7, range(4800))
    matches = Observer().watch(walker, samples)
    followed = matches.follows_position(fit_weight(matches))
    people = classification_image(walker, zip(np.split(samples, 10), np.split(followed, 10), strict=True))
    result = correlate(people, model("walker"))
    assert result.z > 5
    assert result.p == 1 / 201


def test_random_responders_are_significant_no_more_often_than_chance():
    square = figure("square")
    generator = np.random.default_rng(0)
    images = [
        classification_image(
            square, [(draw(square, s, range(144)), generator.random(144) < 0.5)], permutations=39
        )
        for s in range(40)
    ]
    results = [correlate(image, model("square")) for image in images]
    assert sum(result.p <= 0.05 for result in results) <= 5
    assert np.mean([result.z for result in results]) == pytest.approx(0, abs=0.4)
    assert sum(np.abs(image.z).max() > image.corrected_z for image in images) <= 5
    assert np.mean([image.z > UNCORRECTED_Z for image in images]) == pytest.approx(0.05, abs=0.01)


def test_answers_that_never_vary_give_no_image():
    square = figure("square")
    with pytest.raises(ConflictError, match="each of the two cues"):
        classification_image(square, [(draw(square, 0, range(10)), np.ones(10, dtype=bool))])
