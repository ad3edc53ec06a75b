"""A factor analysis as the page and the API present it."""

from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from eigenwalker.exports.factor_map import EDGE, LETTER_HEIGHT, factor_map
from eigenwalker.gait.axis import Method
from eigenwalker.stats.factors import FactorAnalysis
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.traits.factors import Factor, TraitFactors

STRONGEST_TRAITS = 6
CORRELATED_TRAITS = 24
MAPPED_FACTORS = 4
SCREE_SIZE = (300, 170)


class FactorReply(BaseModel):
    name: str
    low_label: str
    high_label: str
    axis_method: Method | None
    p_value: float | None
    has_evidence: bool
    loo_r: float | None = Field(description="How well gait predicts the scores of walkers left out.")
    mean_coefficients: list[float] | None
    step_coefficients: list[float] | None = Field(description="One standard deviation towards `high_label`.")


class FactorsReply(BaseModel):
    """Traits and walkers are keys; a list has one entry a factor unless it says otherwise."""

    simulated: bool
    filters: dict[str, Any]
    set: str
    condition: str
    method: str
    rotation: str
    n_factors: int
    suggested_factors: int = Field(description="By parallel analysis.")
    explained_variance: list[float]
    traits: dict[str, dict[str, Any]]
    loadings: dict[str, list[float]]
    communalities: dict[str, float]
    factor_correlations: list[list[float]]
    eigenvalues: list[float] = Field(description="The whole scree.")
    chance_eigenvalues: list[float]
    correlations: dict[str, list[float]] = Field(description="With each trait, in the order of the keys.")
    scores: dict[str, list[float | None]]
    factors: list[FactorReply]
    left_out: dict[str, str]
    notes: list[str]


def factor_view(found: TraitFactors) -> dict[str, Any]:
    analysis = found.labelled
    strength = np.abs(analysis.loadings)
    # Each factor's strongest traits in turn, so that a weak factor is not crowded out of the correlations.
    chosen = list(dict.fromkeys(np.argsort(-strength, axis=0).ravel().tolist()))[:CORRELATED_TRAITS]
    n_mapped = min(max(len(found.factors), 2), MAPPED_FACTORS)
    pairs = [(across, up) for up in range(2, n_mapped + 1) for across in range(1, up)]
    return {
        "found": found,
        "analysis": analysis,
        "traits": list(found.traits.values()),
        "loadings": analysis.loadings.tolist(),
        "strongest": np.argsort(-strength, axis=0)[:STRONGEST_TRAITS].T.tolist(),
        "correlated": [trait for trait in analysis.trait_order if trait in chosen],
        "scree": _scree(analysis),
        "maps": {pair: factor_map(analysis, *pair) for pair in pairs},
        "map_edge": EDGE,
        "letter_height": LETTER_HEIGHT,
        "axes": [_clips(factor) for factor in found.factors],
    }


def _clips(factor: Factor) -> dict[str, object] | None:
    if factor.axis is None or not factor.has_evidence:
        return None
    return clips_json(factor.axis) | {"low_label": factor.low_label, "high_label": factor.high_label}


def _scree(analysis: FactorAnalysis) -> dict[str, Any]:
    """Points in a box of `SCREE_SIZE`, with y running down."""
    observed, chance = analysis.scree
    width, height = SCREE_SIZE
    top = max(observed[0], chance[0])
    decade = 10 ** np.floor(np.log10(top / 2))
    step = next(decade * multiple for multiple in (1, 2, 5) if top <= 5 * decade * multiple)
    ticks = step * np.arange(np.ceil(top / step) + 1)
    xs = ((np.arange(len(observed)) + 0.5) * width / len(observed)).round(1).tolist()
    ys = [(height * (1 - values / ticks[-1])).round(1).tolist() for values in (observed, chance, ticks)]
    return {
        "observed": list(zip(xs, ys[0], strict=True)),
        "chance": list(zip(xs, ys[1], strict=True)),
        "ticks": {f"{tick:g}": y for tick, y in zip(ticks, ys[2], strict=True)},
        "values": list(zip(observed.tolist(), chance.tolist(), strict=True)),
    }
