"""What the page draws from. Lengths are degrees of visual angle, +x to the right and +y up."""

from dataclasses import dataclass
from typing import Literal

from eigenwalker.form.display import Layout
from eigenwalker.form.figures import N_FRAMES, Figure, FigureName
from eigenwalker.form.plan import Experiment, FormTrial
from eigenwalker.form.samples import draw, patches

DECIMALS = 3


@dataclass(frozen=True)
class Scene:
    """A figure in its first direction, by posture; the second direction is its mirror image."""

    stimulus: FigureName
    directions: tuple[str, str]
    n_frames: int
    dots: list[list[list[float]]]
    limbs: list[list[list[list[float]]]]
    display: dict[str, float]


@dataclass(frozen=True)
class Showing:
    """One trial. `patches` holds x, y and the stripes' angle in radians, by frame and patch."""

    number: int
    starts_block: bool
    frequency: float
    context: Literal["surround", "crowd"] | None
    context_direction: int | None
    patches: list[list[list[float]]]


def scene(figure: Figure, layout: Layout) -> Scene:
    dots, limbs = (points.round(DECIMALS).tolist() for points in (figure.dots, figure.limbs))
    return Scene(figure.name, figure.directions, N_FRAMES, dots, limbs, layout.display())


def showing(figure: Figure, experiment: Experiment, seed: int, trial: FormTrial) -> Showing:
    return Showing(
        trial.number,
        trial.starts_block,
        trial.frequency,
        experiment if experiment != "images" and trial.is_surrounded(experiment) else None,
        trial.context_direction,
        patches(figure, draw(figure, seed, [trial.number])[0], trial.direction).round(DECIMALS).tolist(),
    )
