"""Each joint's two harmonics as amplitude and phase (Troje 2008, equation 3)."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.walker import terms

DIRECTIONS = ("forward", "sideways", "vertical")


def harmonics(walkers: Floats) -> tuple[Floats, Floats]:
    """Amplitudes in mm and phases in degrees, each of shape (..., 2 harmonics, 15 joints, 3 directions).

    Harmonic h moves a joint by amplitude × sin(h ωt + phase).
    """
    sines, cosines = terms(walkers)[..., 1::2, :, :], terms(walkers)[..., 2::2, :, :]
    return np.hypot(sines, cosines), np.degrees(np.arctan2(cosines, sines))
