"""The truth behind simulated raters: invented traits on three factors, and invented walkers."""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait.measures import measure
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.space import Space, standardise
from eigenwalker.gait.walker_set import Walker, WalkerSet, built_in
from eigenwalker.sessions.scale import Scale

# The cues of each factor: energy, power and ease.
PLANTED_CUES = (
    {"cadence": 1.0, "stride": 1.0, "arm_swing": 1.0, "bounce": 1.0},
    {"height": 1.0, "shoulder_width": 1.0, "elbow_width": 1.0, "stance_width": 0.5},
    {"hip_sway": 1.0, "shoulder_sway": 1.0, "lean": -1.0},
)
# They take turns through the factors, and each high label goes with its factor's high end.
NAMED_TRAITS = (
    ("Mood", "sad", "happy"),
    ("Dominance", "submissive", "dominant"),
    ("Tension", "nervous", "relaxed"),
    ("Energy", "tired", "energetic"),
    ("Strength", "weak", "strong"),
    ("Warmth", "cold", "warm"),
    ("Age", "old", "young"),
    ("Confidence", "shy", "confident"),
    ("Grace", "stiff", "graceful"),
    ("Health", "ill", "healthy"),
    ("Weight", "light", "heavy"),
    ("Openness", "guarded", "open"),
    ("Happiness", "unhappy", "happy"),
    ("Threat", "harmless", "threatening"),
    ("Playfulness", "serious", "playful"),
)


@dataclass(frozen=True)
class Planted:
    scales: list[Scale]
    factor_of: Ints
    """The factor that each trait mainly loads on."""
    factor_scores: Floats
    """Uncorrelated and in standard deviations, shape (walkers, 3)."""
    impressions: Floats
    """What raters see before noise, in standard deviations, shape (walkers, traits)."""


def plant(walker_set: WalkerSet, n_traits: int, rng: np.random.Generator) -> Planted:
    cues = measure(walker_set.coefficients)
    mixes = np.column_stack([SimulatedRater.judging(cues, weights).trait for weights in PLANTED_CUES])
    # The nearest uncorrelated columns.
    left, _, right = np.linalg.svd(mixes, full_matrices=False)
    scores = standardise(left @ right)
    factor_of = np.arange(n_traits) % len(PLANTED_CUES)
    loadings = np.eye(len(PLANTED_CUES))[factor_of] + rng.normal(0, 0.15, (n_traits, len(PLANTED_CUES)))
    impressions = standardise(scores @ loadings.T + rng.normal(0, 0.3, (len(walker_set), n_traits)))
    numbered = [(f"Trait {number + 1}", "low", "high") for number in range(len(NAMED_TRAITS), n_traits)]
    scales = [
        Scale(attribute=name, low_label=low, high_label=high)
        for name, low, high in [*NAMED_TRAITS[:n_traits], *numbered]
    ]
    return Planted(scales, factor_of, scores, impressions)


def simulated_set(n_walkers: int, seed: int = 0) -> WalkerSet:
    """Walkers drawn from the built-in set's distribution, with a little noise so that they have full rank."""
    space, rng = Space.of(built_in()), np.random.default_rng(seed)
    drawn = space.mean + rng.normal(size=(n_walkers, len(space.variances))) @ space.eigenwalkers
    drawn += rng.normal(size=drawn.shape) * 0.1 * space.coefficients.std(axis=0)
    return WalkerSet(
        tuple(Walker(f"simulated-{number + 1}", row, source="simulated") for number, row in enumerate(drawn))
    )
