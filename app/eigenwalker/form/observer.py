"""The Bayesian observer: two template-matching modules, their weighted sum, temporal order and a prior.

The observer has no preference for either side, so it works in the reference frame, where the position cue
always points in the figure's first direction. Evidence is the log odds of that direction against the other.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Bools, Floats
from eigenwalker.errors import check_range
from eigenwalker.form.figures import MIRROR, N_FRAMES, N_TEMPLATES, Figure, nearest_limb
from eigenwalker.form.samples import Samples

Combination = Literal["posteriors", "likelihoods"]
Singles = NDArray[np.float32]

# Keeps a frame that matches no template from zeroing a direction for good.
LEAST_MATCH = 1e-12


@dataclass(frozen=True)
class Observer:
    """What the paper leaves open; the defaults are ours.

    `order_penalty` weighs a step to any template but the same or the next one, against 1 for those two
    together. `combination` mixes the modules' posteriors, as in the paper's prose, or their likelihoods,
    as in its equation 1.
    """

    position_sd_deg: float = 0.5
    orientation_sd_deg: float = 20.0
    order_penalty: float = 0.02
    combination: Combination = "posteriors"

    def __post_init__(self) -> None:
        check_range("position_sd_deg", self.position_sd_deg, 0.01, 100)
        check_range("orientation_sd_deg", self.orientation_sd_deg, 0.1, 1000)
        # Much more, and a step out of order would outweigh one in order.
        check_range("order_penalty", self.order_penalty, 0, 0.2)

    def watch(self, figure: Figure, samples: Samples) -> "Matches":
        """How well every frame of every trial matches each template, in each module."""
        position, orientation = (self._match(table, samples) for table in _log_likelihoods(self, figure))
        return Matches(position, orientation, self._transitions(figure))

    def _match(self, table: Singles, samples: Samples) -> Singles:
        matches = np.empty((N_FRAMES, 2 * N_TEMPLATES, len(samples)), dtype=np.float32)
        for frame, (match, sites) in enumerate(zip(matches, samples.transpose(1, 2, 0), strict=True)):
            match[:] = table[frame % len(table)].take(sites, axis=0).sum(axis=0).T
            if self.combination == "posteriors":
                match -= match.max(axis=0)
            np.exp(np.maximum(match, np.float32(np.log(LEAST_MATCH)), out=match), out=match)
            if self.combination == "posteriors":
                match /= match.sum(axis=0)
        return matches.reshape(N_FRAMES, 2, N_TEMPLATES, len(samples))

    def _transitions(self, figure: Figure) -> Singles:
        """The weight of going from the column's template to the row's, between two frames."""
        advance = N_TEMPLATES / figure.n_postures
        same = np.eye(N_TEMPLATES)
        in_order = (1 - advance) * same + advance * np.roll(same, 1, axis=0)
        return np.where(in_order > 0, in_order, self.order_penalty).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Matches:
    """Each module's output, shape (60 frames, 2 directions, 8 templates, trials)."""

    position: Singles
    orientation: Singles
    transitions: Singles

    def evidence(self, weight: float) -> Floats:
        """The log odds for the position cue's direction before any prior, one a trial.

        `weight` is the position module's share. Each direction's score is the sum, over all sequences of its
        templates, of the frames' matches times the steps' weights: the forward pass of a Markov chain.
        """
        check_range("weight", weight, 0, 1)
        belief = np.ones_like(self.position[0])
        log_odds = np.zeros(belief.shape[-1])
        for position, orientation in zip(self.position, self.orientation, strict=True):
            belief = self.transitions @ belief
            belief *= np.float32(weight) * position + np.float32(1 - weight) * orientation
            totals = belief.sum(axis=1, keepdims=True)
            belief /= totals
            log_odds += np.log(totals[0, 0] / totals[1, 0])
        return log_odds

    def follows_position(self, weight: float, prior: float = 0.5) -> Bools:
        """The observer's choices. `prior` is for the position cue's direction."""
        check_range("prior", prior, 0, 1)
        return self.evidence(weight) + prior_evidence(prior) > 0


def prior_evidence(prior: Floats | float) -> Floats:
    """What a prior adds to the log odds when it multiplies every frame."""
    with np.errstate(divide="ignore"):
        return np.asarray(N_FRAMES * (np.log(prior) - np.log1p(-prior)))


@lru_cache(maxsize=8)
def _log_likelihoods(observer: Observer, figure: Figure) -> tuple[Singles, Singles]:
    """For a patch at each site, by position and by orientation, shape (postures, 256, 16 templates)."""
    templates = np.concatenate([figure.templates, figure.templates * MIRROR])
    found = [nearest_limb(figure.sites, template) for template in templates]
    distances, angles = np.stack(found, axis=-1)
    turns = np.degrees((figure.orientations[..., None] - angles + np.pi / 2) % np.pi - np.pi / 2)
    return (
        (-0.5 * (distances / observer.position_sd_deg) ** 2).astype(np.float32),
        (-0.5 * (turns / observer.orientation_sd_deg) ** 2).astype(np.float32),
    )
