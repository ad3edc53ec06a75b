"""Intervals, shares of taste and sample sizes, against R and by simulation."""

import json
import subprocess

import numpy as np
import pytest

from eigenwalker.stats.groups import shuffle_raters
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import reliability
from eigenwalker.stats.sample_size import power_of_difference, raters_for_difference, raters_for_reliability


def simulate(rng, effects, n_raters, seen, *, leniency=0.5, private=0.0, noise=1.0, repeats=1, dealt=False):
    """Long form. The walkers are `dealt` in turn, as in a study, or else drawn at random."""
    n_walkers = len(effects)
    if dealt:
        walkers = np.concatenate([rng.permutation(n_walkers) for _ in range(n_raters)])[: n_raters * seen]
    else:
        walkers = rng.random((n_raters, n_walkers)).argsort(axis=1)[:, :seen].ravel()
    raters = np.arange(n_raters).repeat(seen)
    cells = effects[walkers] + rng.normal(0, leniency, n_raters)[raters] + rng.normal(0, private, len(raters))
    walkers, raters, cells = (each.repeat(repeats) for each in (walkers, raters, cells))
    return walkers, raters, cells + rng.normal(0, noise, len(cells))


def in_r(folder, long, script):
    np.savetxt(folder / "d.csv", np.column_stack(long), delimiter=",", header="w,r,y", comments="")
    program = f'd <- read.csv("d.csv"); x <- {{{script}}}; cat("[", paste(x, collapse=","), "]")'
    return json.loads(subprocess.check_output(["Rscript", "-e", program], cwd=folder))


def test_the_intervals_are_those_of_psych(tmp_path):
    rng = np.random.default_rng(0)
    long = simulate(rng, rng.normal(size=15), 6, 15)
    found = reliability(Ratings.from_long(*long, 15))
    script = "unlist(psych::ICC(unclass(xtabs(y ~ w + r, d)), lmer=FALSE)$results[c(2, 5), 7:8])"
    assert [found.icc_2_1_low, found.icc_2_k_low, found.icc_2_1_high, found.icc_2_k_high] == pytest.approx(
        in_r(tmp_path, long, script)
    )
    assert found.noise is None


@pytest.mark.parametrize(("kept", "tolerance"), [(1, 1e-3), (0.6, 0.02)])
def test_the_shares_of_taste_are_those_of_lme4(tmp_path, kept, tolerance):
    rng = np.random.default_rng(1)
    long = simulate(rng, rng.normal(size=30), 20, 30, private=0.7, repeats=3)
    rows = rng.random(len(long[0])) < kept
    long = [each[rows] for each in long]
    found = reliability(Ratings.from_long(*long, 30))
    script = """m <- lme4::lmer(y ~ (1|w) + (1|r) + (1|w:r), d); v <- lme4::VarCorr(m)
                v <- c(v[["w"]], v[["w:r"]], sigma(m)^2); v / sum(v)"""
    assert [found.shared_taste, found.private_taste, found.noise] == pytest.approx(
        in_r(tmp_path, long, script), abs=tolerance
    )


@pytest.mark.parametrize(
    ("n_raters", "seen", "spread"), [(12, 30, 0.7), (20, 12, 0.7), (40, 5, 1.5), (15, 15, 0.3)]
)
def test_the_intervals_cover_with_missing_cells(n_raters, seen, spread):
    rng, covered = np.random.default_rng(2), []
    for _ in range(300):
        found = reliability(Ratings.from_long(*simulate(rng, rng.normal(0, spread, 30), n_raters, seen), 30))
        covered.append(found.icc_2_1_low <= spread**2 / (spread**2 + 1.25) <= found.icc_2_1_high)
    assert np.mean(covered) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / len(covered)))


def test_the_planned_raters_reach_the_reliability():
    rng, n_raters = np.random.default_rng(3), raters_for_reliability(0.25 / 1.5, 0.8, 40, 10)
    runs = (simulate(rng, rng.normal(0, 0.5, 40), n_raters, 10, dealt=True) for _ in range(100))
    assert n_raters == 80
    assert np.median([reliability(Ratings.from_long(*run, 40)).icc_2_k for run in runs]) == pytest.approx(
        0.8, abs=0.02
    )


@pytest.mark.parametrize(("seen", "correlation"), [(30, 0.8), (10, 0.6)])
def test_the_planned_raters_give_the_permutation_test_its_power(seen, correlation):
    rng, each, found = np.random.default_rng(4), raters_for_difference(0.3, correlation, 0.8, 30, seen), []
    for _ in range(120):
        effects = rng.multivariate_normal([0, 0], np.array([[1, correlation], [correlation, 1]]) * 3 / 7, 30)
        groups = [Ratings.from_long(*simulate(rng, own, each, seen, dealt=True), 30) for own in effects.T]
        found.append(shuffle_raters(*groups, np.arange(each), each + np.arange(each)).p_value <= 0.05)
    assert np.mean(found) == pytest.approx(0.8, abs=0.08)
    assert power_of_difference(0.3, correlation, 30, seen, each - 1) < 0.8


def test_random_raters_are_seldom_promised_a_reliability():
    rng = np.random.default_rng(5)
    runs = (reliability(Ratings.from_table(rng.normal(size=(30, 6)))) for _ in range(100))
    assert sum(run.more_raters is not None for run in runs) <= 6
