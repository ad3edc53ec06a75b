"""Motion capture files to walkers: `read` a Recording, `fit` it, and `combine` one person's trials."""

from eigenwalker.mocap.files import SUFFIXES, fit_file, read
from eigenwalker.mocap.fitting import Fit, combine, fit
from eigenwalker.mocap.matrix import write_matrix
from eigenwalker.mocap.periods import StandingError
from eigenwalker.mocap.recording import Options, Recording

__all__ = [
    "SUFFIXES",
    "Fit",
    "Options",
    "Recording",
    "StandingError",
    "combine",
    "fit",
    "fit_file",
    "read",
    "write_matrix",
]
