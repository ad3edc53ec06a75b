"""What a study's participants say together about its traits, as the dashboard shows it."""

from typing import Any

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.axis import Method
from eigenwalker.gait.explanation import explain
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.stats.consistency import MIN_SHARED_WALKERS
from eigenwalker.stats.correlations import pearson
from eigenwalker.stats.ratings import Ratings, divide, totals
from eigenwalker.studies.store import Study
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.tasks.registry import task_of
from eigenwalker.traits.catalogue import Trait, list_traits
from eigenwalker.traits.means import read_trait
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.report import TraitReport

MAX_TRAITS_LISTED = 200
CUES_NAMED = 3


def class_view(pool: Pool, study: Study, trait_key: str, method: Method) -> dict[str, Any]:
    """The study's traits, and the result of the chosen one or else the first."""
    traits = _in_order(list_traits(pool), study)
    chosen = next((trait for trait in traits if trait_key in trait.keys), traits[0] if traits else None)
    listed = [
        {"trait_key": trait.id, "attribute": trait.name, "n_people": trait.n_raters}
        | {name: getattr(trait, name) for name in ("low_label", "high_label", "condition")}
        for trait in traits[:MAX_TRAITS_LISTED]
    ]
    return {"traits": listed, "result": chosen and _result(read_trait(pool, chosen, method), study)}


def _in_order(traits: list[Trait], study: Study) -> list[Trait]:
    """The design's order. Free choices stay most rated first."""
    task = task_of(study.design)
    groups = {cell.group: cell for cell in task.cells()}.values()
    asked = [task.session_scales(cell, None) for cell in sorted(groups, key=lambda cell: cell.group[1])]
    keys = [scale.pooling(study.set_id)[0] for alike in zip(*asked, strict=True) for scale in alike]
    return sorted(traits, key=lambda trait: keys.index(trait.id) if trait.id in keys else len(keys))


def _result(report: TraitReport, study: Study) -> dict[str, Any]:
    alike, trait, axis = likeness(report.ratings), report.trait, report.axis
    result = {
        "key": trait.id,
        "condition": trait.condition,
        "agreement": report.reliability,
        # Sorted, so that no dot can be matched with a place in the order of joining.
        "likeness": np.sort(alike[~np.isnan(alike)]).round(3).tolist(),
        "axis": None,
        "no_axis": report.no_axis,
    }
    needed = min(MIN_WALKERS, len(task_of(study.design).walkers(report.walker_set)))
    if (n_rated := np.count_nonzero(report.ratings.per_walker)) < needed:
        result["no_axis"] = f"The axis appears once {needed} walkers have a rating; {n_rated} have one."
    elif axis:
        cues = explain(axis.space, axis.step).differences[:CUES_NAMED] if report.has_evidence else []
        result["axis"] = clips_json(axis) | {
            "low_label": trait.low_label,
            "high_label": trait.high_label,
            "method": axis.method,
            "loo_r": axis.loo_r,
            "p_value": axis.p_value,
            "has_evidence": report.has_evidence,
            "cues": [difference.words for difference in cues],
        }
    return result


def likeness(ratings: Ratings) -> Floats:
    """Each rater's correlation with the mean of the others; NaN with too few shared walkers or no spread."""
    sums = totals(ratings.walkers, ratings.values, ratings.n_walkers)[ratings.walkers]
    rest = divide(sums - ratings.values, ratings.per_walker[ratings.walkers] - 1)

    def by_rater(first: Floats, second: Floats) -> Floats:
        return totals(ratings.raters, first * second, ratings.n_raters)

    n_shared = np.bincount(ratings.raters[np.isfinite(rest)], minlength=ratings.n_raters)
    return np.where(n_shared >= MIN_SHARED_WALKERS, pearson(ratings.values, rest, np.nan, by_rater), np.nan)
