"""Simulating the observer, and fitting its weights and prior."""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError, check_range
from eigenwalker.form.figures import Figure
from eigenwalker.form.observer import Matches, Observer, prior_evidence
from eigenwalker.form.plan import CONTEXT_SIGNS
from eigenwalker.form.samples import draw

DEFAULT_OBSERVER = Observer()
FITTING_TRIALS = 10_000
MAX_SIMULATED_TRIALS = 1_000_000
# Trials matched at once: few enough to stay in the processor's cache.
BATCH = 1000
BISECTIONS = 14
TRIED_PRIORS = np.linspace(0.3, 0.7, 8001)


@dataclass(frozen=True)
class Simulation:
    weight: float
    position_share: float
    standard_error: float


@dataclass(frozen=True, eq=False)
class ContextFit:
    """One weight a spatial frequency, and the prior for the direction that the context moves in.

    `predicted` has the shape of the data. `rmse` is over the six points with a context, since the weights
    meet the other three by construction.
    """

    weights: Floats
    prior: float
    predicted: Floats
    rmse: float


def fit_weight(matches: Matches, position_share: float = 0.5) -> float:
    """The weight at which the observer, without a prior, follows position on that share of the trials.

    No finite run tells a share of 0 or 1 from a nearby one, so those give the least extreme weight that
    reaches it.
    """
    margin = 0.5 / matches.position.shape[-1]
    target = np.clip(position_share, margin, 1 - margin)
    low, high = 0.0, 1.0
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if matches.follows_position(middle).mean() < target else (low, middle)
    return (low + high) / 2


def fitting_matches(figure: Figure, observer: Observer = DEFAULT_OBSERVER, seed: int = 0) -> Matches:
    """Trials for fitting. Their numbers are negative, so no simulation or session shows them again."""
    return observer.watch(figure, draw(figure, seed, range(-FITTING_TRIALS, 0)))


def balanced_weight(figure: Figure, observer: Observer = DEFAULT_OBSERVER, seed: int = 0) -> float:
    """The weight at which the observer follows each cue on half of the trials."""
    matches = fitting_matches(figure, observer, seed)
    weight = fit_weight(matches)
    if abs((share := matches.follows_position(weight).mean()) - 0.5) > 0.01:
        raise InvalidInputError(f"No weight gives 50% with these parameters: the nearest gives {share:.0%}.")
    return weight


def simulate(
    figure: Figure,
    trials: int = 10_000,
    *,
    weight: float | None = None,
    prior: float = 0.5,
    seed: int = 0,
    observer: Observer = DEFAULT_OBSERVER,
) -> Simulation:
    """The share of trials that follow position. A missing weight is fitted to 50% on other trials."""
    check_range("trials", trials, 1, MAX_SIMULATED_TRIALS)
    check_range("prior", prior, 0, 1)
    if weight is None:
        weight = balanced_weight(figure, observer, seed)
    batches = (draw(figure, seed, range(at, min(at + BATCH, trials))) for at in range(0, trials, BATCH))
    count = sum(int(observer.watch(figure, batch).follows_position(weight, prior).sum()) for batch in batches)
    share = count / trials
    return Simulation(weight, share, float(np.sqrt(share * (1 - share) / trials)))


def fit_context(figure: Figure, shares: Floats, observer: Observer = DEFAULT_OBSERVER) -> ContextFit:
    """The paper's two-step fit: weights to the neutral condition, then one prior by least squares.

    `shares` of answers that follow position have shape (frequencies, 3), with the columns of
    `plan.CONTEXTS`: neutral, moving with the position cue, and moving against it.
    """
    matches = fitting_matches(figure, observer)
    weights = np.array([fit_weight(matches, share) for share in shares[:, 0]])
    shifts = prior_evidence(TRIED_PRIORS)[:, None] * CONTEXT_SIGNS
    evidence = [np.sort(matches.evidence(weight)) for weight in weights]
    predicted = np.stack([1 - row.searchsorted(-shifts, side="right") / len(row) for row in evidence], axis=1)
    errors = ((predicted - shares)[..., 1:] ** 2).mean(axis=(1, 2))
    # Among equally good priors, the one nearest to no bias.
    best = np.lexsort((np.abs(TRIED_PRIORS - 0.5), errors))[0]
    return ContextFit(weights, float(TRIED_PRIORS[best]), predicted[best], float(np.sqrt(errors[best])))
