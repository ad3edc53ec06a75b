import numpy as np
import pandas as pd
import pytest
from statsmodels.multivariate.factor import Factor
from statsmodels.multivariate.factor_rotation import rotate_factors

from eigenwalker.errors import EigenwalkerError
from eigenwalker.stats.factors import analyse_factors
from eigenwalker.stats.rotation import varimax


def planted(n_stimuli=200, per_factor=4, correlation=0.0, missing=0.0, seed=0):
    """Three factors, each with its own traits that load 0.8."""
    rng = np.random.default_rng(seed)
    scores = rng.multivariate_normal(np.zeros(3), np.where(np.eye(3), 1, correlation), n_stimuli)
    table = 0.8 * scores.repeat(per_factor, axis=1) + rng.normal(0, 0.6, (n_stimuli, 3 * per_factor))
    table[rng.random(table.shape) < missing] = np.nan
    return table, scores


def analyse(table, **options):
    table = np.array(table, float)
    return analyse_factors(
        table, [f"t{i}" for i in range(table.shape[1])], [*map(str, range(len(table)))], **options
    )


def recovery(result, scores):
    return np.abs(np.corrcoef(result.scores.T, scores.T)[:-3, -3:]).max(axis=0)


def test_components_equal_the_singular_value_decomposition():
    table, _ = planted()
    u, s, vt = np.linalg.svd((table - table.mean(0)) / table.std(0, ddof=1), full_matrices=False)
    result = analyse(table)
    assert result.explained_variance == pytest.approx(s[:3] ** 2 / (s**2).sum())
    assert np.abs(result.loadings) == pytest.approx(np.abs(vt[:3].T * s[:3] / 199**0.5))
    assert np.abs(result.scores) == pytest.approx(np.abs(u[:, :3] * 199**0.5))


def test_common_factors_equal_statsmodels():
    table, _ = planted()
    expected = Factor(table, 3).fit(maxiter=500)
    assert np.abs(analyse(table, method="common").loadings) == pytest.approx(
        np.abs(expected.loadings), abs=1e-3
    )


def test_varimax_equals_statsmodels_with_kaiser_normalisation():
    loadings = analyse(planted(correlation=0.3)[0]).loadings
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    expected = rotate_factors(loadings / lengths, "varimax")[0] * lengths
    assert np.sort(np.abs(varimax(loadings))) == pytest.approx(np.sort(np.abs(expected)), abs=1e-4)


def test_varimax_leaves_a_stationary_start():
    rotated = varimax(np.array([[0.6, 0.6], [0.6, 0.6], [0.6, -0.6], [0.6, -0.6]]))
    assert np.abs(rotated).min(axis=1) == pytest.approx(0, abs=1e-9)


def test_promax_recovers_correlated_factors_and_keeps_the_fit():
    table, _ = planted(3000, correlation=0.4)
    plain, result = (analyse(table, method="common", rotation=rotation) for rotation in ("none", "promax"))
    phi = result.factor_correlations
    assert phi == pytest.approx(np.where(np.eye(3), 1, 0.4), abs=0.06)
    assert np.sort(result.loadings) == pytest.approx(np.tile([0, 0, 0.8], (12, 1)), abs=0.06)
    assert result.loadings @ phi @ result.loadings.T == pytest.approx(plain.loadings @ plain.loadings.T)
    assert result.explained_variance.sum() == pytest.approx(plain.explained_variance.sum())


@pytest.mark.parametrize("method", ["components", "common"])
@pytest.mark.parametrize("missing", [0, 0.25])
def test_factors_are_found_with_missing_cells_and_more_traits_than_stimuli(method, missing):
    table, scores = planted(40, per_factor=20, missing=missing)
    result = analyse(table, method=method, rotation="promax")
    assert result.suggested == 3
    assert recovery(result, scores).min() > 0.93
    assert result.correlations == pytest.approx(pd.DataFrame(table).corr().to_numpy())


def test_parallel_analysis_seldom_finds_factors_in_noise():
    rng = np.random.default_rng(0)
    results = [analyse(rng.normal(size=(30, 6))) for _ in range(40)]
    assert sum(result.suggested > 0 for result in results) <= 5
    assert all(("noise" in "".join(result.notes)) == (result.suggested == 0) for result in results)


def test_unusable_traits_are_left_out_with_the_reason():
    table, _ = planted(20)
    table[:, 0], table[2:, 1], table[5:, 2], table[:5, 3] = 0.1, np.nan, np.nan, np.nan
    assert analyse(table).left_out == {
        "t0": "the same value throughout",
        "t1": "fewer than 3 values",
        "t2": "too few stimuli shared with t3",
    }


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[1, 2], [2, 1]], {}, "at least 3 stimuli; there are 2"),
        ([[1, 2], [2, 2], [3, 2]], {}, "at least 2 traits and has 1; t1 has the same value"),
        ([[1, 2], [2, 1], [3, 3]], {"method": "common"}, "at least 3 traits"),
        ([[1, 2], [2, 1], [3, 3]], {"n_factors": 3}, "1 to 2 components, not 3"),
        ([[1, 2], [2, 1], [3, 3]], {"rotation": "oblimin"}, "not one of none, varimax, promax"),
    ],
)
def test_what_is_missing_is_named(table, options, message):
    with pytest.raises(EigenwalkerError, match=message):
        analyse(table, **options)
