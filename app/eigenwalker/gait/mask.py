"""A mask of scrambled dots: each repeats one joint's motion at a random place and phase.

Half of them are turned round, so that the mask does not tell which way the walker faces.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.scramble import uniform
from eigenwalker.gait.walker import JOINTS, terms

MAX_DOTS = 500
# Whole sixteenths of a cycle, so that a page can take a mask dot's frames from the walker's.
LEADS = 16
CORNER_MM = np.array([-700.0, -700.0, 0.0])
EXTENT_MM = np.array([1400.0, 1400.0, 1930.0])


@dataclass(frozen=True, eq=False)
class Mask:
    """One entry a dot. A larger mask with the same seed begins with the smaller one's dots."""

    joints: Ints
    leads: Floats
    """The share of a cycle that the dot is ahead of its joint."""
    facings: Floats
    """+1, or -1 for a dot turned by 180° about the vertical."""
    places: Floats
    """Mean positions in millimetres, shape (dots, 3)."""

    @classmethod
    def random(cls, n_dots: int, seed: int) -> Self:
        draws = uniform(seed, "mask", n_dots, 4)
        dots = np.arange(n_dots)
        # With an odd number of joints, every 30 dots hold each joint once in each direction.
        return cls(
            dots % len(JOINTS),
            np.floor(draws[:, 0] * LEADS) / LEADS,
            np.where(dots % 2, -1.0, 1.0),
            CORNER_MM + draws[:, 1:] * EXTENT_MM,
        )

    def terms(self, coefficients: Floats) -> Floats:
        """The dots' mean positions and four harmonic terms for one walker, shape (5, dots, 3)."""
        turned = np.column_stack([self.facings, self.facings, np.ones_like(self.facings)])
        _, sin1, cos1, sin2, cos2 = terms(coefficients)[:, self.joints] * turned
        lead = np.exp(2j * np.pi * self.leads)[:, None]
        first, second = (sin1 + 1j * cos1) * lead, (sin2 + 1j * cos2) * lead**2
        return np.stack([self.places, first.real, first.imag, second.real, second.imag])
