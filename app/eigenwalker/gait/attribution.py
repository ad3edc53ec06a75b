"""What a rater went by, as against what only goes along with it in these walkers.

An axis changes all that goes together in real people. Here the twelve measures compete instead: each alone
and each pair is a regression of the ratings, weighed by its Bayes factor under Zellner's g prior.
"""

from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.axis import Axis
from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import standardise
from eigenwalker.stats.correlations import pearson

# As log Bayes factors: what a measure needs against noise, a second one against one, and one against a rival.
NAMED, SECOND, RIVAL = np.log([20, 30, 10])
GOES_ALONG_R = 0.4
# In units of the rated walkers. A wide prior lets a near-perfect fit outweigh a good one.
PRIOR_WIDTH = 4


@dataclass(frozen=True)
class Cue:
    measure: str
    r: float
    """Its correlation with the ratings."""


@dataclass(frozen=True)
class Attribution:
    followed: list[Cue]
    """One or two measures, the leading one first, or none where none stands out."""
    rivals: list[Cue]
    """Those that would explain the ratings nearly as well in the leading one's place."""
    along: list[Cue]
    """Those that go with the ratings, but add nothing to what `followed` explains."""


def _evidence(columns: Floats, ratings: Floats) -> Floats:
    """The log Bayes factor against noise of each pair of columns, with each alone on the diagonal."""
    r, between = pearson(columns.T, ratings), pearson(columns.T[:, None], columns.T)
    explained = r[:, None] ** 2 + (r - between * r[:, None]) ** 2 / np.maximum(1 - between**2, 1e-9)
    g, freedom, size = PRIOR_WIDTH * len(ratings), len(ratings) - 1, 2 - np.eye(len(r))
    return np.asarray(
        (freedom - size) / 2 * np.log1p(g) - freedom / 2 * np.log1p(g * (1 - explained.clip(0, 1)))
    )


def attribute(axis: Axis) -> Attribution:
    measures = measure(axis.space.coefficients[axis.rated])
    values = standardise(np.column_stack(list(measures.values())))
    # Some raters space their answers by the measure, and some by the walkers' order in it.
    ranks = (values[:, None] > values).sum(axis=1).astype(float)
    evidence = np.logaddexp(_evidence(values, axis.ratings), _evidence(ranks, axis.ratings)) - np.log(2)
    alone = evidence.diagonal()
    cues = [Cue(name, float(r)) for name, r in zip(measures, pearson(values.T, axis.ratings), strict=True)]

    pair = [int(index) for index in np.unravel_index(evidence.argmax(), evidence.shape)]
    if evidence.max() > max(alone.max(), NAMED) + SECOND:
        best = sorted(pair, key=lambda index: -alone[index])
        instead = evidence[best[1]]
    elif alone.max() > NAMED:
        best, instead = [int(alone.argmax())], alone
    else:
        return Attribution([], [], [])
    others = [index for index in np.argsort(-alone) if index not in best]
    is_rival = instead > instead[best[0]] - RIVAL
    return Attribution(
        [cues[index] for index in best],
        [cues[index] for index in others if is_rival[index]],
        [cues[index] for index in others if not is_rival[index] and abs(cues[index].r) >= GOES_ALONG_R],
    )
