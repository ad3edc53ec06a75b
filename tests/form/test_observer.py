import json
from functools import cache

import numpy as np
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.form.figures import figure
from eigenwalker.form.fitting import balanced_weight, fit_context, simulate
from eigenwalker.form.observer import Matches, Observer
from eigenwalker.form.samples import draw
from tests.support.command import run

both = pytest.mark.parametrize("name", ["walker", "square"])


@cache
def balanced(name):
    return balanced_weight(figure(name))


@both
@pytest.mark.parametrize("combination", ["posteriors", "likelihoods"])
def test_either_cue_alone_decides_for_its_own_direction(name, combination):
    observer = Observer(combination=combination)
    assert simulate(figure(name), 500, weight=1, observer=observer).position_share > 0.8
    assert simulate(figure(name), 500, weight=0, observer=observer).position_share < 0.2


@both
def test_the_fitted_weight_gives_half_on_fresh_trials_and_a_prior_shifts_it(name):
    def share(prior):
        return simulate(figure(name), 5000, weight=balanced(name), prior=prior, seed=9).position_share

    assert share(0.5) == pytest.approx(0.5, abs=0.025)
    assert share(0.51) > 0.55
    assert share(0.49) < 0.45


def test_an_observer_that_no_weight_balances_is_refused():
    with pytest.raises(InvalidInputError, match="No weight gives 50%"):
        balanced_weight(figure("walker"), Observer(0.01, 0.1, 0, "likelihoods"))


def test_the_square_is_told_by_temporal_order_alone():
    square = figure("square")
    matches = Observer().watch(square, draw(square, 0, range(50)))
    backwards = Matches(matches.position[::-1], matches.orientation[::-1], matches.transitions)
    orderless = Matches(matches.position, matches.orientation, np.ones_like(matches.transitions))
    assert matches.follows_position(1).all()
    assert not backwards.follows_position(1).any()
    assert np.abs(orderless.evidence(1)).max() < 1e-3


def test_evidence_is_the_sum_over_every_sequence_of_templates():
    walker = figure("walker")
    whole = Observer().watch(walker, draw(walker, 0, [0]))
    short = Matches(whole.position[:3], whole.orientation[:3], whole.transitions)
    first, second, third = (0.3 * short.position + 0.7 * short.orientation)[..., 0].astype(float)
    step = short.transitions
    scores = np.einsum("az,da,ba,db,cb,dc->d", step, first, step, second, step, third)
    assert short.evidence(0.3) == pytest.approx([np.log(scores[0] / scores[1])], abs=1e-4)


@both
def test_weights_and_prior_are_recovered_from_the_observers_own_shares(name):
    shape = figure(name)
    weights = balanced(name) + np.array([0.015, 0, -0.015])
    matches = Observer().watch(shape, draw(shape, 3, range(3000)))
    shares = np.array([[matches.follows_position(w, p).mean() for p in (0.5, 0.493, 0.507)] for w in weights])
    fit = fit_context(shape, shares)
    assert fit.weights == pytest.approx(weights, abs=0.004)
    assert fit.prior == pytest.approx(0.493, abs=0.001)
    assert fit.rmse == pytest.approx(np.sqrt(((fit.predicted - shares)[:, 1:] ** 2).mean()))
    assert fit.rmse < 0.02


def test_the_command_fits_the_weight_without_the_prior():
    result = run("observer", "simulate", "--stimulus", "walker", "--trials", 2000, "--prior", 0.51, "--json")
    report = json.loads(result.stdout)
    assert report["weight"] == balanced("walker")
    assert report["position_share"] > 0.55


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--weight", "nan", "weight is nan, but must be from 0 to 1.\n"),
        ("--prior", "51", "prior is 51, but must be from 0 to 1.\n"),
        ("--trials", "0", "trials is 0, but must be from 1 to 1,000,000.\n"),
    ],
)
def test_the_command_refuses_in_one_sentence(option, value, message):
    result = run("observer", "simulate", "--stimulus", "square", option, value, "--json")
    assert (result.returncode, result.stdout, result.stderr) == (1, "", message)
