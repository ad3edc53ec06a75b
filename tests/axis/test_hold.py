"""Holding things constant, and the harmonics along an axis."""

import numpy as np
import pytest

from eigenwalker.errors import ConflictError
from eigenwalker.exports.harmonics import harmonics_table
from eigenwalker.gait import walker as w
from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.conditions import rated_space
from eigenwalker.gait.harmonics import harmonics
from eigenwalker.gait.hold import hold
from eigenwalker.gait.measures import measure
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.sliders import named_axis
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import built_in
from tests.axis.test_reach import assert_keeps_its_meaning

ALPHAS = np.linspace(-3, 3, 13)[:, None]


def along(line, quantity):
    return quantity(line.mean + ALPHAS * line.step)


@pytest.mark.parametrize("method", ["bayes", "paper"])
def test_a_held_measure_changes_by_under_a_tenth_all_along_the_axis(space, cues, rng, method):
    quantities = {name: lambda walkers, name=name: measure(walkers)[name] for name in cues}
    for name, quantity in (quantities | {"size": w.body_size}).items():
        own = SimulatedRater.judging({name: quantity(space.coefficients)}, {name: 1}).trait
        axis = fit_axis(space, range(40), own + 1.5 * rng.normal(size=40) + space.scores[:, 5], method)
        held = hold(axis, named_axis(built_in(), name))
        assert np.ptp(along(held, quantity)) < np.ptp(along(axis, quantity)) / 10, name
        assert_keeps_its_meaning(held)


def test_what_barely_moved_is_held_to_a_tenth_of_that(space, rng):
    held = [named_axis(built_in(), name) for name in measure(space.mean)]
    axis, n_slight = fit_axis(space, range(40), space.scores[:, 3] + rng.normal(size=40)), 0
    for each in held:
        if 0.1 < (before := np.ptp(along(axis, each.place))) < 1:
            n_slight += 1
            assert np.ptp(along(hold(axis, each), each.place)) < before / 10, each.label
    assert n_slight


def test_several_are_held_at_once_and_what_is_left_and_what_leaks_are_said(space, cues):
    def trait(**weights):
        return fit_axis(space, range(40), SimulatedRater.judging(cues, weights).trait)

    dominance, other = trait(height=1, elbow_width=1, lean=-1), trait(height=1, arm_swing=1)
    constant = [other, *(named_axis(built_in(), name) for name in ("size", "speed", "sex"))]
    held = hold(dominance, *constant)
    for each, change in zip(constant, held.held, strict=True):
        assert np.ptp(along(held, each.place)) < np.ptp(along(dominance, each.place)) / 10
        assert change.before == pytest.approx(np.diff(along(dominance, each.place))[6] * 2, abs=0.02)
    assert other.place(space.coefficients) == pytest.approx(other.scores)
    assert held.left == pytest.approx(dominance.place(held.at(1)) / dominance.step_length)
    assert 0.4 < held.left < 0.9
    assert {"Posture", "Elbow width"} <= {leak.label for leak in held.leaks}


def test_holding_is_refused_when_nothing_is_left_and_idle_where_nothing_varies(space, cues):
    size, height = named_axis(built_in(), "size"), fit_axis(space, range(40), cues["height"])
    for axis, held in ((size, size), (height, height), (height, named_axis(built_in(), "height"))):
        with pytest.raises(ConflictError, match="Nothing is left"):
            hold(axis, held)
    stride = fit_axis(rated_space(built_in(), "structure_only"), range(40), cues["lean"])
    assert hold(stride, named_axis(built_in(), "cadence")).step == pytest.approx(stride.step)


def test_amplitude_and_phase_give_the_walk_back(space):
    amplitudes, phases = harmonics(space.mean)
    waves = amplitudes * np.sin(np.array([1, 2])[:, None, None] * 0.7 + np.radians(phases))
    assert w.terms(space.mean)[0] + waves.sum(axis=0) == pytest.approx(
        w.poses(space.mean, np.array([0.7]))[0]
    )


def test_a_larger_second_harmonic_in_the_vertical_is_seen_there(space, rng):
    walkers = np.concatenate([space.coefficients] * 2)
    happy = np.repeat([0, 1], 40)
    planted = w.terms(walkers).copy()
    planted[40:, 3:, :, 2] *= 1.6
    both = Space.from_coefficients(w.assemble(planted, walkers[:, -1]))
    axis = fit_axis(both, range(80), happy + rng.normal(0, 0.1, 80))
    rows = sorted(harmonics_table(axis.mean, axis.step).rows(), key=lambda row: -abs(row[3]))
    assert len(rows) == 90
    assert {row[1:3] for row in rows[:10]} == {("vertical", 2)}
    assert min(row[3] for row in rows[:10]) > 2
