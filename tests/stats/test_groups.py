import numpy as np
import pytest

from eigenwalker.stats.groups import shuffle_raters
from eigenwalker.stats.ratings import Ratings


def group(rng, truth, n_raters, seen, noise=1):
    table = truth[:, None] + rng.normal(0, noise, (len(truth), n_raters)) + rng.normal(size=n_raters)
    return Ratings.from_table(np.where(rng.random(table.shape).argsort(axis=0) < seen, table, np.nan))


def shuffled(a, b):
    return shuffle_raters(a, b, np.arange(a.n_raters), a.n_raters + np.arange(b.n_raters))


@pytest.mark.parametrize(("n_raters", "seen", "noise"), [(12, 20, 1), (4, 10, 1), (4, 20, 2)])
def test_groups_that_judge_alike_seldom_differ(n_raters, seen, noise):
    rng = np.random.default_rng(0)
    truths = rng.normal(size=(60, 20))
    found = [
        shuffled(group(rng, truth, 12, 20), group(rng, truth + 1, n_raters, seen, noise)) for truth in truths
    ]
    assert np.mean([each.p_value <= 0.05 for each in found]) <= 0.1


def test_a_second_cue_is_found_and_random_halves_reach_their_reliability():
    rng = np.random.default_rng(0)
    truth, other = rng.normal(size=(2, 300))
    a = group(rng, truth, 12, 300)
    assert shuffled(a, group(rng, truth + other, 12, 100)).p_value == 0.001
    assert shuffled(a, group(rng, truth, 12, 300)).correlation == pytest.approx(12 / 13, abs=0.02)
    assert shuffled(a, group(rng, truth, 1, 300)) == (None, None)
