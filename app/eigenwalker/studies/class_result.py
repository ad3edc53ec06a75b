"""What a study's participants say together about one trait."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.explanation import explain
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.stats.ratings import Ratings, divide, totals
from eigenwalker.stats.reliability import Reliability, reliability
from eigenwalker.studies.attendance import Asked, Attendee
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.traits.means import axis_through

MIN_SHARED_WALKERS = 8
CUES_NAMED = 3


@dataclass(frozen=True, eq=False)
class ClassTrait:
    """A trait in the direction of `asked`, and who has it as which of their scales."""

    asked: Asked
    condition: Condition
    raters: list[tuple[Attendee, int]]

    def ratings(self, steps: int, n_walkers: int) -> Ratings:
        walkers, values = [], []
        for attendee, scale in self.raters:
            rated, _, given = attendee.answers(scale)
            walkers.append(rated)
            values.append(
                given if attendee.scales[scale].flipped == self.asked.flipped else steps + 1 - given
            )
        raters = np.repeat(np.arange(len(walkers)), list(map(len, walkers)))
        return Ratings.from_long(np.concatenate(walkers), raters, np.concatenate(values), n_walkers)


def class_traits(attendees: list[Attendee]) -> dict[str, ClassTrait]:
    """By trait key, which sets conditions apart too. The first to have a trait gives its wording."""
    traits: dict[str, ClassTrait] = {}
    for attendee in attendees:
        for scale, asked in enumerate(attendee.scales if attendee.counts else []):
            if asked.trait_key not in traits:
                traits[asked.trait_key] = ClassTrait(asked, attendee.condition, [])
            traits[asked.trait_key].raters.append((attendee, scale))
    return traits


def likeness(ratings: Ratings) -> Floats:
    """Each rater's correlation with the mean of the others; NaN with too few shared walkers or no spread."""
    others = ratings.per_walker[ratings.walkers] - 1
    sums = totals(ratings.walkers, ratings.values, ratings.n_walkers)[ratings.walkers]
    shared = others > 0
    raters, n_raters = ratings.raters[shared], ratings.n_raters
    counts = np.bincount(raters, minlength=n_raters)
    own, rest = (
        values[shared] - divide(totals(raters, values[shared], n_raters), counts)[raters]
        for values in (ratings.values, divide(sums - ratings.values, others))
    )
    spread = np.sqrt(totals(raters, own**2, n_raters) * totals(raters, rest**2, n_raters))
    usable = (counts >= MIN_SHARED_WALKERS) & (spread > 1e-9)
    return divide(totals(raters, own * rest, n_raters), np.where(usable, spread, 0))


def agreement(ratings: Ratings) -> Reliability | None:
    try:
        return reliability(ratings)
    except ConflictError:
        return None


def class_axis(walker_set: WalkerSet, trait: ClassTrait, ratings: Ratings, needed: int) -> dict[str, Any]:
    """The axis of the walkers' means. ConflictError says why there is none yet."""
    if (n_rated := np.count_nonzero(ratings.per_walker)) < needed:
        raise ConflictError(f"The axis appears once {needed} walkers have a rating; {n_rated} have one.")
    axis = axis_through(ratings.means, walker_set, trait.condition)
    return clips_json(axis) | {
        "low_label": trait.asked.low_label,
        "high_label": trait.asked.high_label,
        "loo_r": axis.loo_r,
        "p_value": axis.p_value,
        "cues": [difference.words for difference in explain(axis.space, axis.step).differences[:CUES_NAMED]],
    }
