"""Simulated raters, for benchmarks, demonstrations and load tests. Their ratings are never real data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.space import standardise

# In standard deviations of the impression: the six answers then cover about ±2.
STEP_EDGES = np.array([-4, -2, 0, 2, 4]) / 3
CUES_A_RATER = 3


@dataclass(frozen=True, eq=False)
class SimulatedRater:
    trait: Floats
    """What the rater sees in each walker of the set, in standard deviations, shape (n,)."""
    noise: float = 0.5
    """The share of the answers' variance that is noise. At 1 the rater clicks at random."""

    @classmethod
    def judging(cls, cues: Mapping[str, Floats], weights: Mapping[str, float], noise: float = 0.5) -> Self:
        """A rater of a weighted sum of standardised `cues`, such as those of `measures.measure`."""
        columns = standardise(np.column_stack([cues[name] for name in weights]))
        return cls(standardise(columns @ list(weights.values())), noise)

    @classmethod
    def random(cls, cues: Mapping[str, Floats], rng: np.random.Generator, noise: float = 0.5) -> Self:
        """A rater of a random mix of three of the `cues`."""
        names = rng.choice(list(cues), CUES_A_RATER, replace=False)
        return cls.judging(cues, dict(zip(names, rng.normal(size=CUES_A_RATER), strict=True)), noise)

    def rate(self, walker_indices: Ints | Sequence[int], rng: np.random.Generator) -> Ints:
        """An answer from 1 to 6 for each index."""
        seen = np.sqrt(1 - self.noise) * self.trait[walker_indices]
        return np.asarray(1 + np.searchsorted(STEP_EDGES, rng.normal(seen, np.sqrt(self.noise))))
