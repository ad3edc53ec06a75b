"""A clip: one gait cycle as frames, the one thing that a page animates."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.notebook import animation
from eigenwalker.gait.walker import cycle, poses, terms

# Leaves room within the promised millimetre for rounding.
INTERPOLATION_ERROR_MM = 0.85
FRAME_MULTIPLE = 8


def frames_needed(coefficients: Floats) -> int:
    """Frames a cycle that keep linear interpolation within 1 mm for every walker of the stack."""
    _, sin1, cos1, sin2, cos2 = np.moveaxis(terms(coefficients), -3, 0)
    first, second = (np.sqrt((s**2 + c**2).sum(axis=-1)) for s, c in ((sin1, cos1), (sin2, cos2)))
    curvature = float((first + 4 * second).max())
    # A chord across h radians misses its curve by at most curvature × h² / 8.
    needed = 2 * math.pi * math.sqrt(curvature / (8 * INTERPOLATION_ERROR_MM))
    return FRAME_MULTIPLE * max(1, math.ceil(needed / FRAME_MULTIPLE))


@dataclass(frozen=True, eq=False)
class Clip:
    """`frames` has shape (N, points, 3) in millimetres, at evenly spaced phases from phase 0."""

    frequency_hz: float
    frames: Floats

    @classmethod
    def of(cls, coefficients: Floats, n_frames: int | None = None) -> Self:
        """The clip of a walker, or of a step between walkers. Clips to be added need equal `n_frames`."""
        phases = cycle(n_frames or frames_needed(coefficients))
        return cls(float(coefficients[-1]) / (2 * math.pi), poses(coefficients, phases))

    def _repr_html_(self) -> str:
        return animation({"": (self.frames, self.frequency_hz)})

    def to_json(self, decimals: int = 1) -> dict[str, Any]:
        """For orjson, which writes the array itself. A step that gets multiplied needs more `decimals`."""
        return {
            "frequency_hz": self.frequency_hz,
            "frames": np.ascontiguousarray(self.frames.round(decimals)),
        }

    def packed(self, decimals: int = 1) -> dict[str, Any]:
        """The numbers of `to_json`, each coordinate as second differences, which compress far better."""
        series = np.rint(self.frames * 10**decimals).astype(int).reshape(len(self.frames), -1).T
        changes = np.ascontiguousarray(np.diff(np.pad(series, ((0, 0), (2, 0))), 2))
        return {"frequency_hz": self.frequency_hz, "per_mm": 10**decimals, "packed": changes}
