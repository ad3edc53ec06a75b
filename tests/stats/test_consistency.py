import numpy as np
import pytest

from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import built_in
from eigenwalker.stats.consistency import MIN_RATINGS, TraitRatings, consistency
from eigenwalker.traits.consistency import looks
from tests.support.simulations import DESIGNS, HABITS, share_unrelated, thousand_like

SPACE = Space.of(built_in())


def flagged(values, walkers):
    raters, walkers = np.broadcast_arrays(np.arange(len(values))[:, None], walkers)
    trait = TraitRatings(raters.ravel(), walkers.ravel(), np.ravel(values), looks(SPACE))
    return consistency([trait], np.array([], int)).unrelated


@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_clickers_are_flagged_and_raters_with_any_taste_are_not(design):
    honest, own_taste, clickers = share_unrelated(
        SPACE if design[0] <= 40 else thousand_like(SPACE), design, 300
    )
    assert honest <= 0.01 and own_taste <= 0.05 and clickers >= 0.9


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_clicking_is_no_taste(habit):
    rng = np.random.default_rng(0)
    walkers = rng.random((300, 3, 40)).argsort().reshape(300, 120)
    assert flagged([HABITS[habit](rng) for _ in walkers], walkers).mean() >= 0.9


def test_an_arbitrary_taste_one_value_and_too_few_ratings_are_not_flagged():
    rng, walkers = np.random.default_rng(0), np.arange(120) % 40
    arbitrary = rng.normal(rng.normal(3.5, 1, (200, 40))[:, walkers]).round().clip(1, 6)
    assert flagged(arbitrary, walkers).mean() <= 0.05
    assert not flagged(np.full((3, 120), 4), walkers).any()
    assert not flagged(rng.integers(1, 7, (20, MIN_RATINGS - 1)), walkers[: MIN_RATINGS - 1]).any()
