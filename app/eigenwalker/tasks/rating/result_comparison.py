"""Two people's results on one scale, and how far they agree."""

import math
from typing import Any

import numpy as np

from eigenwalker.errors import ConflictError
from eigenwalker.gait.axis import Axis
from eigenwalker.i18n import _
from eigenwalker.stats.correlations import pearson
from eigenwalker.tasks.rating.result import Result
from eigenwalker.tasks.rating.result_report import clips_json

CLOSE_R = 0.6
# Standard errors of a correlation by which an agreement must differ from zero. Calibrated on guessers.
BEYOND_CHANCE = 2.4


def _predicts(axis: Axis, other: Axis) -> float:
    """The two need not have rated the same walkers, as an axis places them all."""
    return float(pearson(axis.scores[other.rated], other.ratings, undefined=0))


def _sentence(agreement: float, n_walkers: int) -> str:
    if abs(agreement) < BEYOND_CHANCE / math.sqrt(n_walkers - 1):
        return _("So far the two sets of ratings agree no more than chance would have it.")
    if agreement >= CLOSE_R:
        return _("The two sets of ratings agree closely.")
    if agreement > 0:
        return _("The two sets of ratings partly agree.")
    return _("The two sets of ratings run against each other.")


def comparison_report(own: Result, axis: Axis, other: Result, other_axis: Axis) -> dict[str, Any]:
    """`other_axis` as clips, and its agreement with `axis`."""
    if own.session.walker_set.digest != other.session.walker_set.digest:
        raise ConflictError(_("The shared result is of other walkers, so the two cannot be compared."))
    if not own.scale.asks_the_same(other.scale):
        raise ConflictError(_("The shared result is on another scale, so the two cannot be compared."))
    agreement = (_predicts(axis, other_axis) + _predicts(other_axis, axis)) / 2
    first, second = (each.scores[own.visible] for each in (axis, other_axis))
    concordance = np.sign(first[:, None] - first) * np.sign(second[:, None] - second)
    return {
        "agreement": agreement,
        "same_order": float(np.mean(concordance[concordance != 0] > 0)),
        "sentence": _sentence(agreement, min(len(axis.rated), len(other_axis.rated))),
        "has_evidence": other.verdict().consistent,
        **clips_json(other_axis),
    }
