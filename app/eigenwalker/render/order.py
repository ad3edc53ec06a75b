"""What someone asks to have rendered, by command or by URL. Its lists are crossed into a batch."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, TooLargeError, check_range
from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.gait.conditions import AS_INTACT, Condition, apply_condition
from eigenwalker.gait.hold import MAX_HELD, Held, hold
from eigenwalker.gait.projection import Camera, field_for
from eigenwalker.gait.reach import alpha_range, ends
from eigenwalker.gait.sliders import Slider, named_axis
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker import WalkPart, part_of
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.look import Look
from eigenwalker.render.render import Film, FilmFormat

AVERAGE = "average"
EVERY = "all"
MAX_STIMULI = 5000
MAX_AXES = 80


class Order(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: FilmFormat = "gif"
    walker: list[str] = Field([AVERAGE], description="A walker's id, average, or all.")
    axis: str | None = Field(None, description="What alpha and sweep move along. Alone, it is swept.")
    alpha: list[float] = Field([], description="Standard deviations along the axis.")
    sweep: list[float] = Field([], description="Two values of alpha, to move between and back.")
    shift: list[str] = Field([], max_length=MAX_AXES, description="AXIS:ALPHA, added to every walker.")
    hold: list[str] = Field([], max_length=MAX_HELD, description="Axes that stay constant along the others.")
    part: WalkPart = Field("both", description="What of the axis to show: its build, its movement or both.")
    method: Method = Field(DEFAULT_METHOD, description="How axes are fitted.")
    condition: list[Condition] = ["full"]
    invert: bool = False
    scramble: list[Literal["positions", "phases"]] = []
    mask: list[int] = Field([0], description="The number of scrambled dots around the walker.")
    seed: list[int] = [0]
    view: list[float] = Field([0], description="Degrees; 0 is frontal and at 90 the walker faces right.")
    elevation: float = Camera.elevation
    width: int = Camera.width
    height: int = Camera.height
    field_mm: float | None = Field(
        None, description="Millimetres that the picture's height spans: 2300, or more for a taller walker."
    )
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
        return {*(name for name, _ in self.shifts), *self.hold, *filter(None, [self.axis])}


def _parse_shift(shift: str) -> tuple[str, float]:
    name, _, amount = shift.rpartition(":")
    try:
        return name, float(amount)
    except ValueError:
        message = f"shift is {shift!r}, but must be an axis and a number, such as sex:-2."
        raise InvalidInputError(message, field="shift") from None


@dataclass(frozen=True, eq=False)
class Sources:
    """A set, with the `walkers` and the `axes` that an order may name besides the set's own."""

    walker_set: WalkerSet
    walkers: Mapping[str, Floats] = field(default_factory=dict)
    axes: Mapping[str, Slider] = field(default_factory=dict)
    method: Method = DEFAULT_METHOD
    simulated: bool = False

    def walker(self, name: str) -> Floats:
        if name in self.walkers:
            return self.walkers[name]
        if name == AVERAGE:
            return np.asarray(self.walker_set.coefficients.mean(axis=0))
        return self.walker_set.walkers[self.walker_set.index(name)].coefficients

    def slider(self, name: str) -> Slider:
        return self.axes.get(name) or named_axis(self.walker_set, name, method=self.method)

    def axis(self, name: str, held: Sequence[str] = ()) -> Slider | Held:
        return hold(self.slider(name), *map(self.slider, held)) if held else self.slider(name)

    def shift(self, name: str, held: Sequence[str]) -> Slider | Held:
        """A shift along what is held sets the level at which it is held."""
        return self.axis(name, [each for each in held if self.slider(each).name != self.slider(name).name])


@dataclass(frozen=True, eq=False)
class BatchItem:
    """One film of a batch, with the choices that it does not itself remember."""

    film: Film
    walker: str
    alpha: float | None
    sweep_to: float | None
    condition: Condition


def plan(order: Order, sources: Sources, most: int = MAX_STIMULI) -> list[BatchItem]:
    """Every combination of walker, alpha, condition, view, mask and seed."""
    _check_axis(order)
    names = [each for name in order.walker for each in (sources.walker_set.ids if name == EVERY else [name])]
    alphas: list[float | None] = [*order.sweep[:1], *order.alpha] or [None]
    count = (
        len(names) * len(alphas) * len(order.condition) * len(order.view) * len(order.mask) * len(order.seed)
    )
    if count > most:
        raise TooLargeError(f"That is {count:,} stimuli, and the limit is {most:,} at a time.")

    shift = sum(alpha * sources.shift(name, order.hold).step for name, alpha in order.shifts)
    axis = sources.axis(order.axis, order.hold) if order.axis else None
    placed = []
    for name, alpha, condition in itertools.product(names, alphas, order.condition):
        origin, places = sources.walker(name) + shift, order.sweep or [alpha or 0]
        if axis and alpha is None:
            places = list(ends(alpha_range(axis.space, axis.step, origin)))
        walkers = np.array(
            [origin + place * (part_of(axis.step, order.part) if axis else 0) for place in places]
        )
        # The stimulus inverts and scrambles, with its own seed.
        if condition not in AS_INTACT:
            walkers = apply_condition(walkers, condition, whole_set=sources.walker_set.coefficients)
        placed.append((name, places, condition, walkers))

    # One scale for the whole batch, so that sizes can be compared.
    field_mm = order.field_mm
    if field_mm is None:
        field_mm = field_for(walker for *_, walkers in placed for walker in walkers)
    items = []
    for (name, places, condition, walkers), view, mask, seed in itertools.product(
        placed, order.view, order.mask, order.seed
    ):
        is_sweep = len(places) == 2
        stimulus = Stimulus(
            walkers[0],
            walkers[1] if is_sweep else None,
            inverted=order.invert or condition == "inverted",
            scramble_positions="positions" in order.scramble or condition == "scrambled",
            scramble_phases="phases" in order.scramble,
            mask=mask,
            seed=seed,
            speed=order.speed,
            phase=order.phase,
        )
        camera = Camera(view, order.elevation, order.width, order.height, field_mm)
        film = Film(
            stimulus, order.format, Look(camera, order.dot_size, order.lines, order.fps, order.duration)
        )
        items.append(
            BatchItem(film, name, places[0] if axis else None, places[1] if is_sweep else None, condition)
        )
    return items


def _check_axis(order: Order) -> None:
    if len(order.sweep) not in (0, 2):
        raise InvalidInputError(f"sweep takes two values of alpha, not {len(order.sweep)}.", field="sweep")
    if order.alpha and order.sweep:
        raise InvalidInputError("Give either alpha or sweep, not both.", field="sweep")
    if (order.alpha or order.sweep) and not order.axis:
        raise InvalidInputError("Give an axis together with an alpha or a sweep.", field="axis")
    if order.part != "both" and not order.axis:
        raise InvalidInputError("Give the axis whose part is to be shown.", field="part")
    if order.hold and not (order.axis or order.shift):
        raise InvalidInputError("Give an axis or a shift along which to hold that.", field="hold")
    amounts = {"alpha": order.alpha, "sweep": order.sweep, "shift": [alpha for _, alpha in order.shifts]}
    for name, values in amounts.items():
        for value in values:
            check_range(name, value, -MAX_ALPHA, MAX_ALPHA)
