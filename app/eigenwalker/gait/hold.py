"""An axis with other quantities held constant.

Among the Eigenwalkers, each scaled to one standard deviation, directions at right angles are uncorrelated in
the set. So taking the held directions out of a step leaves the partial regression: what the axis would be
among walkers that are alike in all that is held.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError, TooLargeError
from eigenwalker.gait.axis import Axis, GivenAxis
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.reach import END_ALPHA, within_reach
from eigenwalker.gait.sliders import Slider
from eigenwalker.i18n import _

MAX_HELD = 8
LEAST_LEFT = 0.25
# Of what a held quantity did before. A tenth is promised, and carriers other than the average need room.
TOLERATED = 0.06
# In standard deviations, for what barely moved before: the first, unless chasing that would cost the trait.
UNSEEN = (0.005, 0.1)
# A swing has eight numbers, so eight constraints fix it altogether.
MAX_CONSTRAINTS = 9
PROBES = np.linspace(-END_ALPHA, END_ALPHA, 7)
LEAKS_FROM = 0.2
CONSTANT_SLOPE = 0.02


@dataclass(frozen=True)
class Change:
    """Of one quantity in one step, in its standard deviations, before and after holding."""

    label: str
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Held(GivenAxis):
    left: float
    """What a step does to the axis's own quantity, as a share of what it did."""
    held: list[Change]
    leaks: list[Change]
    """The measures that a step still changes by a fifth of a standard deviation or more, the most first."""


def check_count(n_held: int) -> None:
    if n_held > MAX_HELD:
        raise TooLargeError(_("At most {n} things can be held at once.", n=MAX_HELD), field="hold")


def hold(axis: Axis | Slider, *held: Axis | Slider) -> Held:
    """`axis` with each of `held` constant. ConflictError says so if under a quarter of it would be left."""
    check_count(len(held))
    space, labels = axis.space, [_label(each, number) for number, each in enumerate(held, 1)]
    least = LEAST_LEFT * _slope(axis, axis.mean, axis.step)
    steps = (_without(axis, held, unseen) for unseen in UNSEEN)
    if (step := next((each for each in steps if _slope(axis, axis.mean, each) >= least), None)) is None:
        raise ConflictError(
            _("Nothing is left of this axis once {held} cannot change.", held=labels), field="hold"
        )
    step = step * within_reach(space, step)[0]

    def change(each: Axis | Slider, label: str) -> Change:
        return Change(label, _slope(each, axis.mean, axis.step), _slope(each, axis.mean, step))

    before = {each.measure: each.effect for each in explain(space, axis.step).differences}
    leaks = [
        Change(each.title, before.get(each.measure, 0), each.effect)
        for each in explain(space, step).differences
        if abs(each.effect) >= LEAKS_FROM
    ]
    own = change(axis, "")
    return Held(space, step, own.after / own.before, list(map(change, held, labels)), leaks)


def _label(held: Axis | Slider, number: int) -> str:
    return held.label if isinstance(held, Slider) else f"axis {number}"


def _slope(quantity: Axis | Slider, origin: Floats, step: Floats) -> float:
    return float(_slopes(quantity, origin, step))


def _slopes(quantity: Axis | Slider, origin: Floats, steps: Floats) -> Floats:
    return (quantity.place(origin + steps / 10) - quantity.place(origin - steps / 10)) * 5


def _without(axis: Axis | Slider, held: Sequence[Axis | Slider], unseen: float) -> Floats:
    """The step at right angles to what is held, and as long as before.

    A swing is not linear in the 226 numbers. Where one still changes, its gradient there is held as well.
    """
    space = axis.space
    weights = space.weights_of(axis.step)

    def drift(quantity: Axis | Slider, step: Floats) -> Floats:
        return np.abs(quantity.place(axis.mean + PROBES[:, None] * step) - quantity.place(axis.mean))

    allowed = [max(TOLERATED * drift(each, axis.step)[[0, -1]].mean(), unseen) for each in held]
    step, places = axis.step, [(each, axis.mean) for each in held]
    directions, gradients = np.vstack([axis.step, space.eigenwalkers]), []
    for _round in range(MAX_CONSTRAINTS):
        if not places:
            break
        gradients += [_slopes(each, origin, directions) for each, origin in places]
        # What the space cannot vary, such as size among size-normalised walkers, needs no holding.
        rows = np.array(gradients) * (np.linalg.norm(gradients, axis=1, keepdims=True) > CONSTANT_SLOPE)
        removed = np.linalg.lstsq(rows[:, 1:], rows[:, 0], rcond=1e-6)[0]
        stretch = np.linalg.norm(weights) / max(float(np.linalg.norm(weights - removed)), CONSTANT_SLOPE)
        step = (axis.step - removed @ space.eigenwalkers) * stretch
        drifts = [drift(each, step) for each in held]
        places = [
            (each, axis.mean + PROBES[moved.argmax()] * step)
            for each, moved, most in zip(held, drifts, allowed, strict=True)
            if moved.max() > most
        ]
    return step
