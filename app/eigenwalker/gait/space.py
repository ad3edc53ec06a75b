"""The Eigenwalker space of a set of walkers (Troje 2008, equations 4 to 6)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, wraps
from typing import Any, Self, TypeVar, cast

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.walker_set import WalkerSet

CONSTANT_BELOW = 1e-6
CACHED_SPACES = 16

T = TypeVar("T")


def principal_components(centred: Floats) -> tuple[Floats, Floats]:
    """Orthonormal columns U, shape (rows, rank), and their sums of squares, largest first.

    The smaller of the two Gram matrices is decomposed, which is several times faster than an SVD.
    """
    wide = centred.shape[0] <= centred.shape[1]
    squares, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    kept = np.flatnonzero(squares > 1e-10 * squares.max(initial=CONSTANT_BELOW))[::-1]
    squares, vectors = squares[kept], vectors[:, kept]
    return (vectors if wide else centred @ (vectors / np.sqrt(squares))), squares


def standardise(columns: Floats, power: float = 1) -> Floats:
    """Columns centred and divided by their standard deviation to the `power`; constant ones become 0."""
    deviation = columns.std(axis=0)
    return np.asarray(
        (columns - columns.mean(axis=0)) / np.where(deviation < CONSTANT_BELOW, np.inf, deviation**power)
    )


@dataclass(frozen=True, eq=False)
class Space:
    """A PCA of n walkers, each of the 226 numbers scaled to unit variance first, with m components.

    `coefficients == mean + scores @ eigenwalkers`.
    """

    coefficients: Floats
    """The walkers, shape (n, 226)."""
    mean: Floats
    eigenwalkers: Floats
    """Steps of one standard deviation, in a walker's own units, shape (m, 226)."""
    scores: Floats
    """Each walker's place on each Eigenwalker, in standard deviations, shape (n, m)."""
    variances: Floats
    """The scaled variance along each Eigenwalker, shape (m,)."""
    derived: dict[object, Any] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.coefficients)

    @property
    def variance_shares(self) -> Floats:
        return np.asarray(self.variances / self.variances.sum())

    def weights_of(self, steps: Floats) -> Floats:
        """The Eigenwalker weights, shape (..., m), that come nearest to steps of shape (..., 226)."""
        return steps @ self._projection

    @cached_property
    def _projection(self) -> Floats:
        return np.asarray((standardise(self.coefficients, 2).T @ self.scores) / (len(self) * self.variances))

    @classmethod
    def from_coefficients(cls, coefficients: Floats) -> Self:
        """The space of a stack of walkers, shape (n, 226). Keep it: it caches what is derived from it."""
        scaled = standardise(coefficients)
        vectors, squares = principal_components(scaled)
        if not len(squares):
            raise ConflictError("A walker space needs at least two walkers that differ.")
        # Signs are arbitrary and vary between libraries: fix them, so that links keep their meaning.
        scores = vectors * np.sign((vectors**3).sum(axis=0) + 1e-9 * vectors[0]) * np.sqrt(len(scaled))
        mean = coefficients.mean(axis=0)
        eigenwalkers = scores.T @ (coefficients - mean) / len(scaled)
        return cls(coefficients, mean, eigenwalkers, scores, squares / len(scaled))

    @staticmethod
    @lru_cache(maxsize=CACHED_SPACES)
    def of(walker_set: WalkerSet) -> "Space":
        """The space of a set, cached by the set object."""
        return Space.from_coefficients(walker_set.coefficients)


def per_space(compute: Callable[[Space], T]) -> Callable[[Space], T]:
    """Cache a function of a space for as long as that space lives."""

    @wraps(compute)
    def cached(space: Space) -> T:
        if cached not in space.derived:  # Unlike `compute`, this key can be pickled.
            space.derived[cached] = compute(space)
        return cast(T, space.derived[cached])

    return cached
