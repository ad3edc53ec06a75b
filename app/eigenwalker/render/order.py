"""What someone asks to have rendered, by command or by URL. Its lists are crossed into a batch."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, NotFoundError, TooLargeError, check_range
from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.gait.conditions import Condition, apply_condition
from eigenwalker.gait.projection import Camera
from eigenwalker.gait.sliders import find_slider, sliders
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.look import Look
from eigenwalker.render.render import Film, Format

AVERAGE = "average"
ALL = "all"
MAX_STIMULI = 5000


class Order(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Format = "gif"
    walker: list[str] = Field([AVERAGE], description="A walker's id, average, or all.")
    axis: str | None = Field(None, description="The axis that alpha and sweep move along.")
    alpha: list[float] = Field([], description="Standard deviations along the axis.")
    sweep: list[float] = Field([], description="Two values of alpha, to move between and back.")
    shift: list[str] = Field([], description="AXIS:ALPHA, added to every walker.")
    condition: list[Condition] = ["full"]
    invert: bool = False
    scramble: list[Literal["positions", "phases"]] = []
    mask: list[int] = Field([0], description="The number of scrambled dots around the walker.")
    seed: list[int] = [0]
    view: list[float] = Field([0], description="Degrees; 0 is frontal and at 90 the walker faces right.")
    elevation: float = Camera.elevation
    width: int = Camera.width
    height: int = Camera.height
    field_mm: float = Field(Camera.field_mm, description="Millimetres that the picture's height spans.")
    dot_size: float = Field(Look.dot_size, description="A dot's diameter in millimetres.")
    lines: bool = False
    speed: float = 1
    phase: float = Field(0, description="The share of the gait cycle that has passed in the first frame.")
    fps: float | None = None
    duration: float | None = Field(None, description="Seconds. Without it, the shortest seamless loop.")

    @property
    def shifts(self) -> list[tuple[str, float]]:
        return [_parse_shift(shift) for shift in self.shift]

    @property
    def axes(self) -> set[str]:
        """The names of all the axes that the order uses."""
        return {name for name, _ in self.shifts} | ({self.axis} if self.axis else set())


def _parse_shift(shift: str) -> tuple[str, float]:
    name, _, amount = shift.rpartition(":")
    try:
        return name, float(amount)
    except ValueError:
        message = f"shift is {shift!r}, but must be an axis and a number, such as sex:-2."
        raise InvalidInputError(message, field="shift") from None


@dataclass(frozen=True, eq=False)
class Sources:
    """A set, with the `walkers` and the axes' `steps` that an order may name besides the set's own."""

    walker_set: WalkerSet
    walkers: Mapping[str, Floats] = field(default_factory=dict)
    steps: Mapping[str, Floats] = field(default_factory=dict)

    def walker(self, name: str) -> Floats:
        if name in self.walkers:
            return self.walkers[name]
        if name == AVERAGE:
            return np.asarray(self.walker_set.coefficients.mean(axis=0))
        return self.walker_set.walkers[self.walker_set.index(name)].coefficients

    def step(self, name: str) -> Floats:
        if name in self.steps:
            return self.steps[name]
        if slider := find_slider(self.walker_set, name):
            return slider.step
        allowed = ", ".join([*sliders(self.walker_set), *self.steps]) or "none"
        raise NotFoundError(f"There is no axis {name!r}; this set has {allowed}.", field="axis")


@dataclass(frozen=True, eq=False)
class Item:
    """One film of a batch, with the choices that it does not itself remember."""

    film: Film
    walker: str
    alpha: float | None
    condition: Condition


def plan(order: Order, sources: Sources, most: int = MAX_STIMULI) -> list[Item]:
    """Every combination of walker, alpha, condition, view, mask and seed."""
    _check_axis(order)
    names = [each for name in order.walker for each in (sources.walker_set.ids if name == ALL else [name])]
    alphas: list[float | None] = [*order.sweep[:1], *order.alpha] or [None]
    count = (
        len(names) * len(alphas) * len(order.condition) * len(order.view) * len(order.mask) * len(order.seed)
    )
    if count > most:
        raise TooLargeError(f"That is {count:,} stimuli, and the limit is {most:,} at a time.")

    place = _placer(order, sources)
    items = []
    for name, alpha, condition in itertools.product(names, alphas, order.condition):
        walker = place(name, alpha, condition)
        sweep_to = place(name, order.sweep[1], condition) if order.sweep else None
        for view, mask, seed in itertools.product(order.view, order.mask, order.seed):
            stimulus = Stimulus(
                walker,
                sweep_to,
                inverted=order.invert or condition == "inverted",
                scramble_positions="positions" in order.scramble or condition == "scrambled",
                scramble_phases="phases" in order.scramble,
                mask=mask,
                seed=seed,
                speed=order.speed,
                phase=order.phase,
            )
            camera = Camera(view, order.elevation, order.width, order.height, order.field_mm)
            look = Look(camera, order.dot_size, order.lines, order.fps, order.duration)
            items.append(Item(Film(stimulus, order.format, look), name, alpha, condition))
    return items


def _check_axis(order: Order) -> None:
    if len(order.sweep) not in (0, 2):
        raise InvalidInputError(f"sweep takes two values of alpha, not {len(order.sweep)}.", field="sweep")
    if order.alpha and order.sweep:
        raise InvalidInputError("Give either alpha or sweep, not both.", field="sweep")
    if bool(order.axis) != bool(order.alpha or order.sweep):
        raise InvalidInputError("Give an axis together with an alpha or a sweep.", field="axis")
    amounts = {"alpha": order.alpha, "sweep": order.sweep, "shift": [alpha for _, alpha in order.shifts]}
    for name, values in amounts.items():
        for value in values:
            check_range(name, value, -MAX_ALPHA, MAX_ALPHA)


def _placer(order: Order, sources: Sources) -> Callable[[str, float | None, Condition], Floats]:
    steps = {name: sources.step(name) for name in order.axes}
    shift = sum(alpha * steps[name] for name, alpha in order.shifts)
    step = steps[order.axis] if order.axis else 0.0

    def place(name: str, alpha: float | None, condition: Condition) -> Floats:
        walker = sources.walker(name) + shift + (alpha or 0) * step
        # The stimulus inverts and scrambles, with its own seed.
        if condition in ("inverted", "scrambled"):
            return walker
        return apply_condition(walker[None], condition, whole_set=sources.walker_set.coefficients).ravel()

    return place
