"""A stimulus: a walker with what is done to it, and its dots' positions over time."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, check_range
from eigenwalker.gait import scramble
from eigenwalker.gait.mask import MAX_DOTS, Mask
from eigenwalker.gait.notebook import animation
from eigenwalker.gait.walker import JOINTS, N_COEFFICIENTS, N_TERMS, basis, terms

MAX_SEED = 2**32 - 1
MAX_SECONDS = 120
MAX_FPS = 360
MAX_LENGTH_MM = 100_000
SWEEP_SECONDS = 8
NOTEBOOK_FPS = 30
# A loop needs whole cycles in whole frames, and may change the tempo by this share to get them.
LOOP_TOLERANCE = 0.003


@dataclass(frozen=True, eq=False)
class Motion:
    positions: Floats
    """Shape (frames, 15 + mask dots, 3), in millimetres."""
    fps: float
    loops: bool


@dataclass(frozen=True, eq=False)
class Stimulus:
    """`walker` has shape (226,). With `sweep_to`, it turns steadily into that walker and back again."""

    walker: Floats
    sweep_to: Floats | None = None
    inverted: bool = False
    scramble_positions: bool = False
    scramble_phases: bool = False
    mask: int = 0
    seed: int = 0
    speed: float = 1
    phase: float = 0
    """The share of the gait cycle that has passed in the first frame."""

    def __post_init__(self) -> None:
        check_range("mask", self.mask, 0, MAX_DOTS)
        check_range("seed", self.seed, 0, MAX_SEED)
        check_range("speed", self.speed, 0.1, 4)
        check_range("phase", self.phase, 0, 1)
        for end in self.ends:
            if np.shape(end) != (N_COEFFICIENTS,) or not np.all(np.abs(end) < MAX_LENGTH_MM):
                raise InvalidInputError(
                    f"A walker is {N_COEFFICIENTS} numbers, each within ±{MAX_LENGTH_MM:,}.", field="walker"
                )
            check_range("the walker's frequency in Hz", end[-1] / (2 * math.pi), 0.1, 5)

    @property
    def ends(self) -> list[Floats]:
        return [self.walker] if self.sweep_to is None else [self.walker, self.sweep_to]

    @property
    def n_points(self) -> int:
        return len(JOINTS) + self.mask

    def _repr_html_(self) -> str:
        frames = self.motion(NOTEBOOK_FPS).positions
        return animation({"": (frames, NOTEBOOK_FPS / len(frames))})

    def altered(self, coefficients: Floats) -> Floats:
        """Walkers or steps, shape (..., 226), inverted and scrambled as this stimulus is."""
        if self.inverted:
            coefficients = scramble.invert(coefficients)
        if self.scramble_positions:
            coefficients = scramble.scramble_positions(coefficients, self.seed)
        if self.scramble_phases:
            coefficients = scramble.scramble_phases(coefficients, self.seed)
        return coefficients

    def length(self, fps: float, duration: float | None = None) -> tuple[int, float]:
        """How many frames and gait cycles `motion` has."""
        check_range("fps", fps, 1, MAX_FPS)
        mean_hz = self.speed * float(np.mean([end[-1] for end in self.ends])) / (2 * math.pi)
        frames_a_cycle = fps / mean_hz
        if duration is not None:
            check_range("duration", duration, 0.001, MAX_SECONDS)
            frames = max(1, round(duration * fps))
            return frames, frames / frames_a_cycle
        fewest = 1 if self.sweep_to is None else math.ceil(SWEEP_SECONDS * mean_hz)
        cycles = next(
            cycles
            for cycles in itertools.count(fewest)
            if abs(round(cycles * frames_a_cycle) / (cycles * frames_a_cycle) - 1) <= LOOP_TOLERANCE
        )
        return round(cycles * frames_a_cycle), cycles

    def motion(self, fps: float = 60, duration: float | None = None) -> Motion:
        """`duration` seconds at the exact tempo, or without one the shortest seamless loop."""
        frames, cycles = self.length(fps, duration)
        # The share of the way to the other walker, at the start of each frame and at the very end.
        along = 1 - np.abs(np.linspace(-1, 1, frames + 1))
        omega = self.walker[-1] + along * (self.ends[-1][-1] - self.walker[-1])
        passed = np.concatenate([[0], np.cumsum(omega[1:] + omega[:-1])])
        weights = basis(2 * math.pi * (self.phase + cycles * passed[:-1] / passed[-1]))

        mask = Mask.random(self.mask, self.seed)
        start, *end = (
            np.concatenate([terms(walker), mask.terms(walker)], axis=1).reshape(N_TERMS, -1)
            for walker in map(self.altered, self.ends)
        )
        flat = weights @ start
        if end:
            flat += (weights * along[:-1, None]) @ (end[0] - start)
        return Motion(flat.reshape(frames, self.n_points, 3), fps, loops=duration is None)
