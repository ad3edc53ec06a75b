import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eigenwalker.errors import ConflictError
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import reliability, t_975, walker_means

NAN = np.nan
VARIANCES = (0.5, 0.7, 1.0)


def simulate(rng, n_walkers, n_raters, seen):
    """A table in which each rater saw `seen` walkers, and the walkers' true values."""
    walker, rater, noise = np.sqrt(VARIANCES)
    truth = rng.normal(3.5, walker, n_walkers)
    table = truth[:, None] + rng.normal(0, rater, n_raters) + rng.normal(0, noise, (n_walkers, n_raters))
    table[rng.random(table.shape).argsort(axis=0) >= seen] = NAN
    return table, truth


@pytest.mark.filterwarnings("ignore:The inplace keyword")  # pingouin's own use of pandas.
@pytest.mark.parametrize(("n_walkers", "n_raters"), [(6, 4), (40, 2), (12, 30)])
def test_complete_tables_equal_pingouin(n_walkers, n_raters):
    table, _ = simulate(np.random.default_rng(1), n_walkers, n_raters, n_walkers)
    wide = pd.DataFrame(table)
    long = wide.reset_index().melt(id_vars="index")
    icc = pingouin.intraclass_corr(long, targets="index", raters="variable", ratings="value").ICC
    result = reliability(Ratings.from_table(table))
    assert (result.icc_2_1, result.icc_2_k) == pytest.approx((icc[1], icc[4]), abs=1e-9)
    assert result.alpha == pytest.approx(pingouin.cronbach_alpha(wide)[0], abs=1e-9)


def test_incomplete_tables_recover_the_true_variances_and_coefficients():
    rng = np.random.default_rng(2)
    results, errors, covered = [], [], []
    for _ in range(300):
        table, truth = simulate(rng, 40, 30, 10)
        results.append(reliability(ratings := Ratings.from_table(table)))
        means = walker_means(ratings)
        errors.append([np.nanvar(means.mean - truth), np.nanvar(means.adjusted - truth)])
        covered.extend(((means.low < truth) & (truth < means.high))[means.n_raters > 1])

    def average(name):
        return np.mean([getattr(result, name) for result in results])

    assert [average(f"{part}_variance") for part in ("walker", "rater", "residual")] == pytest.approx(
        VARIANCES, abs=0.03
    )
    assert average("icc_2_1") == pytest.approx(0.5 / 2.2, abs=0.01)
    plain, adjusted = np.mean(errors, axis=0)
    assert average("icc_2_k") == pytest.approx(0.5 / (0.5 + plain), abs=0.04)
    assert average("split_half") == pytest.approx(0.5 / (0.5 + plain), abs=0.04)
    assert adjusted < 0.8 * plain
    assert np.mean(covered) == pytest.approx(0.95, abs=0.01)


def test_the_raters_still_needed_bring_reliability_to_the_target():
    rng = np.random.default_rng(3)
    reached = []
    for _ in range(40):
        table, _ = simulate(rng, 200, 200, 100)
        more = reliability(Ratings.from_table(table[:, :14])).more_raters
        reached.append(reliability(Ratings.from_table(table[:, : 14 + more])).icc_2_k)
    assert np.mean(reached) == pytest.approx(0.8, abs=0.02)
    assert reliability(Ratings.from_table(table)).more_raters == 0


@given(st.integers(0, 1000), st.integers(2, 12), st.integers(2, 12), st.integers(1, 4))
def test_the_fit_equals_dense_least_squares_on_any_design(seed, n_walkers, n_raters, seen):
    ratings = Ratings.from_table(simulate(np.random.default_rng(seed), n_walkers, n_raters, seen)[0])
    design = np.hstack([np.eye(n_walkers)[ratings.walkers], np.eye(n_raters)[ratings.raters]])
    solution, _, rank, _ = np.linalg.lstsq(design, ratings.values)
    fit = ratings.fit
    assert fit.walker_effects[ratings.walkers] + fit.leniency[ratings.raters] == pytest.approx(
        design @ solution, abs=1e-4
    )
    assert fit.residual_squares == pytest.approx(((ratings.values - design @ solution) ** 2).sum(), abs=1e-6)
    assert fit.n_groups == np.count_nonzero(ratings.per_walker) + n_raters - rank


def test_a_lenient_rater_no_longer_flatters_the_walkers_they_saw():
    means = walker_means(Ratings.from_table(np.array([[1, NAN], [2, 4], [NAN, 5], [NAN, NAN]])))
    np.testing.assert_allclose(means.mean, [1, 3, 5, NAN])
    np.testing.assert_allclose(means.adjusted, [2, 3, 4, NAN])
    np.testing.assert_allclose(means.sd, [NAN, 2**0.5, NAN, NAN])


def test_a_rater_counts_once_a_walker():
    means = walker_means(Ratings.from_long([0, 0, 0, 0], [7, 7, 7, 10**9], [1, 2, 3, 6], n_walkers=1))
    assert (means.n_raters[0], means.mean[0]) == (2, 4)


def test_no_ratings_give_empty_means():
    assert np.isnan(walker_means(Ratings.from_long([], [], [], n_walkers=3)).adjusted).all()


def test_t_equals_scipy():
    freedom = np.arange(1, 300)
    assert t_975(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-5)


def test_raters_who_disagree_get_no_forecast():
    result = reliability(Ratings.from_table(np.array([[1.0, 3], [2, 2], [3, 1]])))
    assert (result.more_raters, result.icc_2_k, result.split_half) == (None, None, None)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1], [2]], "at least 2 raters"),
        ([[1, NAN], [2, 3], [NAN, 4]], "2 of the same stimuli"),
        ([[0.1, 0.1], [0.1, 0.1], [0.1, 0.1]], "all the same"),
    ],
)
def test_too_little_data_says_what_is_missing(table, message):
    with pytest.raises(ConflictError, match=message):
        reliability(Ratings.from_table(np.array(table, float)))
