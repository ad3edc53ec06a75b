"""What a trait's raters say together, and how one rater compares with the others."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import Axis
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.stats.ratings import divide, totals
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.means import TraitRatings, axis_through

# On a set of 1,000 walkers, a fitted axis holds several megabytes.
CACHED_AXES = 64


@dataclass(frozen=True, eq=False)
class Crowd:
    """One entry of `raters`, `walkers` and `adjusted` for each rater and walker, in narrow types."""

    trait: Trait
    walker_set: WalkerSet
    session_ids: Ints
    raters: NDArray[np.int32]
    walkers: NDArray[np.uint16]
    adjusted: NDArray[np.float32]
    """The rating less its rater's leniency."""
    counts: Ints
    means: Floats
    """The adjusted mean of each walker, NaN without a rater."""

    @classmethod
    def of(cls, read: TraitRatings) -> Self:
        ratings = read.ratings
        return cls(
            *(read.trait, read.walker_set, read.session_ids),
            raters=ratings.raters.astype(np.int32),
            walkers=ratings.walkers.astype(np.uint16),
            adjusted=(ratings.values - ratings.fit.leniency[ratings.raters]).astype(np.float32),
            counts=ratings.per_walker,
            means=ratings.fit.walker_effects,
        )

    @property
    def axis(self) -> Axis | None:
        """None while the means have no direction, as when fewer than 3 walkers have been rated."""
        return _axis_of(self)

    def without(self, session_id: int) -> tuple[int, Floats]:
        """How many others there are, and their means: nobody should be found to agree with themselves."""
        place = int(np.searchsorted(self.session_ids, session_id))
        if place == len(self.session_ids) or self.session_ids[place] != session_id:
            return len(self.session_ids), self.means
        own = np.flatnonzero(self.raters == place)
        walkers, n_walkers = self.walkers[own].astype(np.intp), len(self.means)
        sums = self.means * self.counts - totals(walkers, self.adjusted[own].astype(float), n_walkers)
        return len(self.session_ids) - 1, divide(
            sums, self.counts - np.bincount(walkers, minlength=n_walkers)
        )


@lru_cache(maxsize=CACHED_AXES)
def _axis_of(crowd: Crowd) -> Axis | None:
    with suppress(ConflictError):
        return axis_through(crowd.means, crowd.walker_set, crowd.trait.condition)
    return None
