"""The factor analysis of the site's own walker × trait matrix, with a walker for each factor."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from eigenwalker.db.facts import is_simulated
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.axis import DEFAULT_METHOD, Axis, Method
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.installation import open_existing
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sets.store import load_set
from eigenwalker.stats.factors import (
    MAX_TRAITS,
    MIN_TRAITS,
    Extraction,
    FactorAnalysis,
    Rotation,
    analyse_factors,
)
from eigenwalker.text import Line, counted, fold
from eigenwalker.traits.catalogue import Trait, distinct_names, list_traits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.means import trait_matrix
from eigenwalker.traits.pool import Pool, open_pool
from eigenwalker.traits.report import axis_through
from eigenwalker.validation import refusing_invalid

DEFAULT_MIN_RATERS = 5
MAX_FACTORS = 20
LABEL_TRAITS = 2


class FactorOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    factors: int | None = Field(
        None, ge=1, le=MAX_FACTORS, description="By default parallel analysis decides."
    )
    method: Extraction = "components"
    rotation: Rotation = "none"
    axis_method: Method = Field(DEFAULT_METHOD, description="How each factor's axis is fitted.")
    min_raters: int = Field(
        DEFAULT_MIN_RATERS, ge=1, le=1_000_000, description="Leave out traits with fewer raters."
    )
    condition: Condition | None = Field(None, description="By default the one with the most traits.")
    drop: tuple[Line, ...] = Field(
        (), max_length=MAX_TRAITS, description="Traits to leave out, by id or name."
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_is_default(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        if isinstance(given.get("drop"), list):
            given = given | {"drop": list(filter(None, given["drop"]))}
        return {name: value for name, value in given.items() if value not in ("", None)}


@dataclass(frozen=True, eq=False)
class Factor:
    """The labels are the scale ends that load most on each side. `axis` is None if no walker follows it."""

    name: str
    explained_variance: float
    low_label: str
    high_label: str
    axis: Axis | None

    @property
    def has_evidence(self) -> bool:
        return self.axis is not None and self.axis.has_evidence


@dataclass(frozen=True, eq=False)
class TraitFactors:
    """`traits` has the analysed traits by their names in `analysis`; `left_out` has the others' reasons."""

    analysis: FactorAnalysis
    factors: list[Factor]
    traits: Mapping[str, Trait]
    left_out: Mapping[str, str]
    walker_set: WalkerSet
    condition: Condition
    filters: Filters
    simulated: bool

    @property
    def caption(self) -> str:
        how = f"Method: {self.analysis.method}. Rotation: {self.analysis.rotation}."
        return f"Filters: {self.filters.describe()}. Condition: {self.condition}. {how}"

    @property
    def labelled(self) -> FactorAnalysis:
        """With each trait's high end in its name, without which a reader cannot tell what a sign means."""
        return replace(self.analysis, traits=tuple(f"{t.name}: {t.high_label}" for t in self.traits.values()))

    def to_json(self) -> dict[str, object]:
        return self.analysis.to_json() | {
            "simulated": self.simulated,
            "filters": self.filters.in_use(),
            "set": self.walker_set.digest,
            "condition": self.condition,
            "traits": {
                name: {
                    field: getattr(trait, field) for field in ("id", "low_label", "high_label", "n_raters")
                }
                for name, trait in self.traits.items()
            },
            "left_out": self.left_out,
            "factors": [
                {
                    "name": factor.name,
                    "low_label": factor.low_label,
                    "high_label": factor.high_label,
                    "axis_method": factor.axis and factor.axis.method,
                    "loo_r": factor.axis and factor.axis.loo_r,
                    "p_value": factor.axis and factor.axis.p_value,
                    "has_evidence": factor.has_evidence,
                    "mean_coefficients": factor.axis and factor.axis.mean.tolist(),
                    "step_coefficients": factor.axis and factor.axis.step.tolist(),
                }
                for factor in self.factors
            ],
        }


def trait_factors(pool: Pool, options: FactorOptions) -> TraitFactors:
    """Factors of the walkers' adjusted means, on the traits of one walker set and one stimulus condition."""
    traits, left_out = _choose_traits(list_traits(pool), options)
    _require_enough(traits, left_out, options)
    first = next(iter(traits.values()))
    walker_set = load_set(pool.connection, first.set_id)
    matrix = trait_matrix(pool, list(traits.values()))
    needed = min(MIN_WALKERS, len(walker_set))
    counts = np.isfinite(matrix).sum(axis=0)
    for name, count in zip(list(traits), counts, strict=True):
        if count < needed:
            left_out[name] = f"{count} of the {needed} walkers needed"
            del traits[name]
    _require_enough(traits, left_out, options)

    analysis = analyse_factors(
        matrix[:, counts >= needed],
        list(traits),
        walker_set.ids,
        n_factors=options.factors,
        method=options.method,
        rotation=options.rotation,
    )
    traits = {name: traits[name] for name in analysis.traits}
    factors = [
        _factor(analysis, index, list(traits.values()), walker_set, options.axis_method)
        for index in range(len(analysis.names))
    ]
    left_out |= analysis.left_out
    simulated = is_simulated(pool.connection)
    return TraitFactors(
        analysis, factors, traits, left_out, walker_set, first.condition, pool.filters, simulated
    )


def pooled_factors(**choices: object) -> TraitFactors:
    """For the installation that the environment names. Takes `FactorOptions` and `Filters` by name."""
    with refusing_invalid():
        own = {name: choices.pop(name) for name in FactorOptions.model_fields if name in choices}
        options, filters = FactorOptions.model_validate(own), Filters.model_validate(choices)
    with open_existing() as database, open_pool(database, None, filters) as pool:
        return trait_factors(pool, options)


def _choose_traits(
    traits: Sequence[Trait], options: FactorOptions
) -> tuple[dict[str, Trait], dict[str, str]]:
    named = dict(zip(distinct_names(traits), traits, strict=True))
    spellings = {name: {trait.id, fold(trait.name), fold(name)} for name, trait in named.items()}
    known = set().union(*spellings.values())
    for name in options.drop:
        if fold(name) not in known:
            raise NotFoundError(f"No trait with ratings has the id or name {name!r}.", field="drop")
    dropped = set(map(fold, options.drop))
    left_out = {}
    for name, trait in named.items():
        if spellings[name] & dropped:
            left_out[name] = "dropped"
        elif trait.n_raters < options.min_raters:
            left_out[name] = f"{trait.n_raters} of the {options.min_raters} raters needed"
        elif options.condition not in (None, trait.condition):
            left_out[name] = f"the condition {trait.condition}"
    usable = {name: trait for name, trait in named.items() if name not in left_out}
    groups = Counter((trait.set_id, trait.condition) for trait in usable.values())
    set_id, condition = max(groups, key=groups.__getitem__, default=(None, None))
    chosen: dict[str, Trait] = {}
    for name, trait in usable.items():
        if trait.set_id != set_id:
            left_out[name] = "another walker set"
        elif trait.condition != condition:
            left_out[name] = f"the condition {trait.condition}"
        elif len(chosen) == MAX_TRAITS:
            left_out[name] = f"fewer raters than {MAX_TRAITS:,} other traits"
        else:
            chosen[name] = trait
    return chosen, left_out


def _require_enough(traits: Collection[str], left_out: Mapping[str, str], options: FactorOptions) -> None:
    if len(traits) < MIN_TRAITS:
        why = ", ".join(f"{name} ({reason})" for name, reason in list(left_out.items())[:5])
        raise ConflictError(
            f"Factor analysis needs {MIN_TRAITS} traits, each with at least "
            f"{counted(options.min_raters, 'consenting rater')} and {MIN_WALKERS} rated walkers, "
            f"and has {len(traits) or 'none'}"
            + (f"; left out: {why}{' and others' * (len(left_out) > 5)}." if why else ".")
        )


def _factor(
    analysis: FactorAnalysis, index: int, traits: Sequence[Trait], walker_set: WalkerSet, method: Method
) -> Factor:
    loadings = analysis.loadings[:, index]
    uses = Counter(frozenset(map(fold, (trait.low_label, trait.high_label))) for trait in traits)
    lows: dict[str, None] = {}
    highs: dict[str, None] = {}
    for place in np.argsort(-np.abs(loadings))[:LABEL_TRAITS]:
        trait = traits[place]
        labels = [trait.low_label, trait.high_label][:: 1 if loadings[place] > 0 else -1]
        # Labels that several traits have, such as "not at all" and "very", say nothing without the name.
        name = f" ({trait.name})" if uses[frozenset(map(fold, labels))] > 1 else ""
        lows[labels[0] + name] = highs[labels[1] + name] = None
    low, high = ", ".join(lows), ", ".join(highs)
    axis = None
    with suppress(ConflictError):
        axis = axis_through(analysis.scores[:, index], walker_set, traits[0].condition, method)
    return Factor(analysis.names[index], float(analysis.explained_variance[index]), low, high, axis)
