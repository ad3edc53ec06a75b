"""The space, and axes through it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.gait import regression
from eigenwalker.gait import walker as w
from eigenwalker.gait.attribute_axis import attribute_axis
from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.axis_prior import visible_prior
from eigenwalker.gait.conditions import CONDITIONS, rated_space
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.order import informative_order, openings
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.space import Space
from eigenwalker.gait.verdict import judge
from eigenwalker.gait.walker_set import built_in
from tests.support.cues import cue_families
from tests.support.simulations import recovery, thousand_like

both_methods = pytest.mark.parametrize("method", ["bayes", "paper"])
ALL = np.arange(40)


def scaled_pca(walkers):
    varying = walkers[:, walkers.std(axis=0) >= 1e-6]
    return np.linalg.svd((varying - varying.mean(axis=0)) / varying.std(axis=0), full_matrices=False)


def test_the_space_is_a_pca_of_unit_variance_rows_that_rebuilds_every_walker(space):
    singular = scaled_pca(space.coefficients)[1][:39]
    assert space.variance_shares == pytest.approx(singular**2 / (singular**2).sum())
    assert space.scores.T @ space.scores / 40 == pytest.approx(np.eye(39), abs=1e-8)
    assert space.mean + space.scores @ space.eigenwalkers == pytest.approx(space.coefficients, abs=1e-6)
    assert Space.of(built_in()) is space


def test_eigenwalkers_keep_their_sign_in_any_order_of_the_walkers(space):
    assert Space.from_coefficients(space.coefficients[::-1]).eigenwalkers == pytest.approx(
        space.eigenwalkers, abs=1e-5
    )


def test_identical_walkers_make_no_space(space):
    with pytest.raises(ConflictError, match="two walkers that differ"):
        Space.from_coefficients(np.tile(space.mean, (5, 1)))


def test_the_paper_method_is_least_squares_with_an_intercept_on_averaged_ratings(space, rng):
    walkers, values = np.r_[ALL[:25], ALL[:10]], rng.integers(1, 7, 35)
    means = [values[walkers == walker].mean() for walker in range(25)]
    vectors, singular, _ = scaled_pca(space.coefficients)
    components = (vectors * singular)[:, :7]
    fitted = components @ np.linalg.lstsq(np.c_[np.ones(25), components[:25]], means)[0][1:]
    assert fit_axis(space, walkers, values, "paper", 7).scores == pytest.approx(fitted / fitted.std())


def test_the_paper_method_steps_along_its_regression_weights(space):
    first, second = space.scores[:, [5, 8]].T * np.sqrt(space.variances[[5, 8], None])
    axis = fit_axis(space, ALL, first + second, "paper")
    unit_steps = space.eigenwalkers[[5, 8]] / np.sqrt(space.variances[[5, 8], None])
    assert np.corrcoef(axis.step, unit_steps.sum(axis=0))[0, 1] > 0.97


def test_the_default_is_the_posterior_mean_of_its_stated_model(space, cues, rng):
    rated = ALL[:22]
    values = SimulatedRater.random(cues, rng).rate(rated, rng)
    prior, edges, share = visible_prior(space), regression.SIGNAL_EDGES, regression.SHARE_OF_THE_CUE
    cue_chance = regression.CHANCE_OF_A_CUE
    contrasts = np.linalg.svd(np.ones((1, 22)))[2][1:]
    seen, fitted = contrasts @ values, 0
    options = [(1 - cue_chance, np.zeros(40))] + [
        (cue_chance / len(prior.cues.T), cue) for cue in prior.cues.T
    ]
    for width, signal in zip(np.diff(edges), (edges[1:] + edges[:-1]) / 2, strict=True):
        for chance, cue in options:
            kernel = (1 - share) * prior.blend @ prior.blend.T + share * np.outer(cue, cue)
            across = signal / (1 - signal) * kernel[:, rated] @ contrasts.T
            covariance = contrasts @ across[rated] + np.eye(21)
            solved = np.linalg.solve(covariance, seen)
            fitted += (
                width
                * chance
                * np.linalg.det(covariance) ** -0.5
                * (seen @ solved) ** -10.5
                * across
                @ solved
            )
    assert fit_axis(space, rated, values).scores == pytest.approx(fitted / fitted.std(), abs=1e-6)


@both_methods
def test_leave_one_out_predictions_equal_refitting_without_the_walker(space, cues, rng, method):
    values = SimulatedRater.random(cues, rng).rate(ALL[:20], rng).astype(float)
    refitted = []
    for left_out in range(20):
        rest = np.delete(ALL[:20], left_out)
        fitted = fit_axis(space, rest, values[rest], method).regression.predict(values[rest])
        refitted.append(fitted[left_out] - fitted[rest].mean() + values[rest].mean())
    axis = fit_axis(space, ALL[:20], values, method)
    assert axis.loo_predictions == pytest.approx(refitted)
    assert axis.loo_r == pytest.approx(np.corrcoef(values, refitted)[0, 1])


@both_methods
@given(values=st.lists(st.integers(1, 6), min_size=20, max_size=40).filter(lambda drawn: len(set(drawn)) > 1))
def test_swapping_the_labels_only_reverses_the_axis(method, values):
    space, rated = Space.of(built_in()), ALL[: len(values)]
    axis, swapped = (
        fit_axis(space, rated, values, method),
        fit_axis(space, rated, 7 - np.array(values), method),
    )
    assert swapped.scores == pytest.approx(-axis.scores, abs=1e-6)
    assert swapped.step == pytest.approx(-axis.step, abs=1e-3)
    assert swapped.loo_r == pytest.approx(axis.loo_r, abs=1e-6)


def test_one_step_is_one_standard_deviation_towards_high_ratings(space, cues):
    axis = fit_axis(space, ALL, cues["height"])
    largest = explain(space, axis.step).differences[0]
    assert (axis.scores.mean(), axis.scores.std(), axis.step_length) == pytest.approx((0, 1, 1), abs=0.01)
    assert largest.change == pytest.approx(cues["height"].std(), rel=0.03)
    assert largest.words == f"stands {largest.change:.0f} mm taller"


def test_mean_and_step_clips_interpolate_within_a_millimetre_at_the_ends(space, cues):
    axis = fit_axis(space, ALL, cues["arm_swing"])
    mean, step = axis.clips()
    for alpha in (-6, 6):
        frames = mean.frames + alpha * step.frames
        between = w.poses(axis.at(alpha), w.cycle(2 * len(frames))[1::2])
        assert np.linalg.norm((frames + np.roll(frames, -1, axis=0)) / 2 - between, axis=-1).max() < 1


def test_twenty_ratings_do_as_well_as_forty_with_the_paper_method(space):
    _, paper_40, _, default_20, *_ = recovery(space, list(cue_families(space).values()), 0.5, 200)
    assert float(default_20) >= float(paper_40)


@pytest.mark.parametrize(
    ("rated", "values", "options", "error", "message"),
    [
        (ALL, [3] * 40, {}, ConflictError, "equal ratings"),
        (np.r_[ALL, ALL], [1, 6] * 20 + [6, 1] * 20, {}, ConflictError, "equal ratings"),
        ([0, 1], [1, 2], {}, ConflictError, "at least 3"),
        ([], [], {}, ConflictError, "at least 3"),
        (ALL[:20], ALL[:20], {"method": "paper", "components": 19}, ConflictError, "at most 18 components"),
        (ALL, ALL, {"method": "paper", "components": 0}, InvalidInputError, "at least 1"),
        (ALL, ALL, {"method": "best"}, InvalidInputError, "'best'"),
        (ALL[:3], [1, 2, np.nan], {}, InvalidInputError, "finite"),
    ],
)
def test_what_makes_no_axis_is_refused_with_its_reason(space, rated, values, options, error, message):
    with pytest.raises(error, match=message):
        fit_axis(space, rated, values, **options)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_every_stimulus_condition_gives_an_explained_axis(condition):
    space = rated_space(built_in(), condition)
    values = space.scores[:, 0]
    share = explain(space, fit_axis(space, ALL, values).step).build_share
    assert judge(space, ALL, values).kind == "linear"
    assert share == pytest.approx({"kinematics_only": 0, "structure_only": 1}.get(condition, share), abs=1e-9)


@pytest.mark.parametrize("count", [3, 4, 8])
def test_tiny_sets_give_an_axis(space, count):
    axis = fit_axis(Space.from_coefficients(space.coefficients[:count]), ALL[:count], ALL[:count])
    assert np.corrcoef(axis.scores, ALL[:count])[0, 1] > 0.5
    assert np.isfinite([*axis.step, axis.loo_r, axis.p_value]).all()


def test_amplitudes_are_measured_on_the_walkers_at_both_ends(space):
    # A step a quarter cycle out of phase with the arm swing leaves it equal at the two ends.
    mean = w.terms(space.mean)
    step = np.zeros_like(mean)
    hands = [w.LEFT_WRIST, w.RIGHT_WRIST]
    step[1, hands, 0], step[2, hands, 0] = -mean[2, hands, 0] / 4, mean[1, hands, 0] / 4
    explanation = explain(space, w.assemble(step, 0))
    assert all(abs(difference.change) < 2 for difference in explanation.differences)
    assert explanation.build_share == 0
    assert np.flatnonzero(explanation.movement_mm).tolist() == hands


def test_a_two_valued_attribute_is_classified_without_its_unknown_walkers(space, cues):
    by_height = cues["height"].argsort()
    values = [None] * 38 + ["", float("nan")]
    for rank in (*range(8), *range(32, 40)):
        values[by_height[rank]] = "tall" if rank > 20 else "short"
    values[by_height[0]] = "tall"
    found = attribute_axis(space, values)
    assert (found.levels, found.sample_size) == (("short", "tall"), 16)
    assert by_height[0] in found.axis.rated[found.misclassified]
    assert found.accuracy == 1 - found.misclassified.mean() > 0.7


def test_a_numeric_attribute_has_a_correlation_and_three_words_have_no_axis(space):
    speed = attribute_axis(space, [walker.speed_m_s for walker in built_in().walkers])
    assert (speed.levels, speed.accuracy, speed.sample_size) == (None, None, 40)
    assert speed.axis.loo_r > 0.9
    with pytest.raises(ConflictError, match="has 3"):
        attribute_axis(space, ["a", "b", "c", "a"] * 10)


@pytest.mark.parametrize("count", [21, 40, 300, 1000])
def test_every_walker_gets_its_share_of_the_openings(space, count):
    if count != 40:
        space = Space.from_coefficients(thousand_like(space).coefficients[:count])
    pool = openings(space)
    assert all(len(set(opening)) == 20 for opening in pool)
    assert np.bincount(pool.ravel(), minlength=count).min() / len(pool) >= 0.4 * 20 / count


def test_the_order_names_each_walker_once_and_position_says_nothing(space, rng):
    orders = np.array([informative_order(space, rng, 40) for _ in range(3000)])
    assert (np.sort(orders) == ALL).all()
    for walker in ALL:
        assert np.nonzero(orders[:, :20] == walker)[1].mean() == pytest.approx(9.5, abs=0.9)
    assert len(informative_order(space, rng, 25)) == 25
    assert sorted(informative_order(Space.from_coefficients(space.coefficients[:5]), rng, 9)) == [
        0,
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize("noise", [0.5, 100])
def test_the_short_cuts_on_a_large_set_change_no_figure(monkeypatch, noise):
    space = thousand_like(Space.of(built_in()))
    values = space.scores[:250, :3].sum(axis=1) + np.random.default_rng(0).normal(0, noise, 250)
    quick = fit_axis(space, range(250), values)
    figures = quick.loo_r, quick.p_value
    monkeypatch.setattr(regression, "DECISIVE", np.inf)
    whole = fit_axis(space, range(250), values)
    assert figures == pytest.approx((whole.loo_r, whole.p_value), abs=1e-4)
