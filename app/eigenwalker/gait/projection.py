"""From millimetres to pixels: the orthographic view that static/js/player.js draws too."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import check_range
from eigenwalker.gait.walker import terms

# The eye is level with this share of the field above the floor, and the field is at least this wide.
EYE_HEIGHT = 0.42
FIELD_WIDTH = 0.6
FIELD_MM = 2300
# The highest that a dot's mean position may be, as a share of the field. The picture ends at 0.92.
HIGHEST = 0.88


def field_for(walkers: Iterable[Floats]) -> float:
    """The usual field, or a larger one if the tallest of these walkers needs it."""
    return max(FIELD_MM, *(math.ceil(terms(walker)[0, :, 2].max() / HIGHEST) for walker in walkers))


@dataclass(frozen=True)
class Camera:
    """`view` 0 is frontal and at 90 the walker faces right; `field_mm` is what the picture's height spans."""

    view: float = 0
    elevation: float = 0
    width: int = 400
    height: int = 600
    field_mm: float = FIELD_MM

    def __post_init__(self) -> None:
        check_range("view", self.view, -360, 360)
        check_range("elevation", self.elevation, -90, 90)
        check_range("width", self.width, 16, 3840)
        check_range("height", self.height, 16, 2160)
        check_range("field_mm", self.field_mm, 1000, 20_000)

    @property
    def pixels_per_mm(self) -> float:
        return min(self.height, self.width / FIELD_WIDTH) / self.field_mm

    def project(self, points: Floats) -> Floats:
        """Points of shape (..., 3) as pixels right of and below the top left corner, shape (..., 2)."""
        turn, tilt = math.radians(self.view), math.radians(self.elevation)
        right = np.array([math.sin(turn), math.cos(turn), 0])
        near = np.array([math.cos(turn), -math.sin(turn), 0])
        down = near * math.sin(tilt) - np.array([0, 0, math.cos(tilt)])
        from_eye = points - np.array([0, 0, EYE_HEIGHT * self.field_mm])
        centre = np.array([self.width, self.height]) / 2
        return np.asarray(centre + from_eye @ np.column_stack([right, down]) * self.pixels_per_mm)
