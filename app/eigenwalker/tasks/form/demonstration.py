"""The public demonstration: a few trials to loop, whose frequency and context the visitor sets."""

from dataclasses import dataclass

from eigenwalker.form.display import Layout
from eigenwalker.form.figures import FigureName, figure
from eigenwalker.form.plan import FormTrial
from eigenwalker.form.staircase import Staircase
from eigenwalker.tasks.form.scenes import Scene, Showing, scene, showing

N_CYCLES = 8


@dataclass(frozen=True)
class Demonstration:
    scene: Scene
    cycles: list[Showing]


def demonstration(stimulus: FigureName) -> Demonstration:
    shape = figure(stimulus)
    trials = (FormTrial(number, 0, Staircase().start) for number in range(N_CYCLES))
    return Demonstration(scene(shape, Layout()), [showing(shape, "images", 0, trial) for trial in trials])
