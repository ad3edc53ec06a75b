"""What a trial shows, as a function of a stored seed.

The randomness is SHAKE-128 of the seed and a label. Unlike numpy's generators, which may change between
releases, that is fixed by a standard, so a stored seed keeps its meaning.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats
from eigenwalker.form.figures import N_FRAMES, N_SITES, Figure

# The site of each patch, shape (trials, 60 frames, patches).
Samples = NDArray[np.uint8]
T = TypeVar("T")


def random_bytes(seed: int, label: str, count: int) -> bytes:
    return hashlib.shake_128(f"{seed}/{label}".encode()).digest(count)


def shuffled(items: Sequence[T], seed: int, label: str) -> list[T]:
    keys = np.frombuffer(random_bytes(seed, label, 8 * len(items)), dtype=">u8")
    return [items[position] for position in np.argsort(keys, kind="stable")]


def draw(figure: Figure, seed: int, trials: Iterable[int]) -> Samples:
    """The samples of the numbered trials: uniform over each patch's zone, and afresh on every frame."""
    count = N_FRAMES * figure.n_patches
    stream = b"".join(random_bytes(seed, f"samples/{trial}", count) for trial in trials)
    draws = np.frombuffer(stream, dtype=np.uint8).reshape(-1, N_FRAMES, figure.n_patches)
    zone_size = N_SITES // figure.n_zones
    zone_starts = (np.arange(figure.n_patches) % figure.n_zones * zone_size).astype(np.uint8)
    return zone_starts + (draws & np.uint8(zone_size - 1))


def patches(figure: Figure, samples: Samples, direction: int) -> Floats:
    """x and y in degrees and the stripes' angle in radians, shape (..., 60, patches, 3).

    The positions move in `figure.directions[direction]`, and the orientations in the other direction.
    """
    postures = (np.arange(N_FRAMES) % figure.n_postures)[:, None]
    x, y = np.moveaxis(figure.sites[postures, samples], -1, 0)
    angle = figure.orientations[postures, samples]
    return np.stack([-x, y, np.pi - angle] if direction else [x, y, angle], axis=-1)
