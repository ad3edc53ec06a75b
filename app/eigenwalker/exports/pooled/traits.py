"""What raters say together: trait means in long and wide form, reliability and axes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.exports.pooled import columns
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.sessions.columns import WALKER
from eigenwalker.sets.store import load_set
from eigenwalker.stats.reliability import TARGET
from eigenwalker.tabular.table import FILTERS, SIMULATED, Column, Table
from eigenwalker.traits.catalogue import Trait, distinct_names, list_traits
from eigenwalker.traits.means import TRAITS_AT_ONCE, read_traits
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.report import TraitReport

WORDING = (columns.TRAIT, columns.LOW_LABEL, columns.HIGH_LABEL)
OF_TRAIT = (columns.TRAIT_ID, columns.STEPS, columns.CONDITION, columns.SET)
MEANS = (
    WALKER,
    Column("mean", "number", "The walker's mean rating. A rater's several ratings of it count as one."),
    Column("sd", "number", "The standard deviation between raters. Empty with one rater."),
    columns.N_RATERS,
    Column("ci_low", "number", "The lower end of the mean's 95% t interval."),
    Column("ci_high", "number", "The upper end of the mean's 95% t interval."),
    Column(
        "adjusted_mean", "number", "The mean, adjusted for the leniency of the raters who saw the walker."
    ),
    Column("axis_score", "number", "The walker's place on the trait's axis, in standard deviations."),
)
COEFFICIENTS_OF_RELIABILITY = (
    Column("icc_2_1", "number", "ICC(2,1): the reliability of one rater."),
    Column("icc_2_k", "number", "ICC(2,k): the reliability of the walkers' means."),
    Column("alpha", "number", "Cronbach's alpha."),
    Column("split_half", "number", "The mean split-half correlation, corrected by Spearman-Brown."),
    Column("raters_per_walker", "number", "The k of ICC(2,k): the harmonic mean over rated walkers."),
    Column("more_raters", "integer", f"Further raters needed for an ICC(2,k) of {TARGET}."),
    Column("icc_2_1_low", "number", "The lower end of ICC(2,1)'s 95% interval."),
    Column("icc_2_1_high", "number", "The upper end of ICC(2,1)'s 95% interval."),
    Column("icc_2_k_low", "number", "The lower end of ICC(2,k)'s 95% interval."),
    Column("icc_2_k_high", "number", "The upper end of ICC(2,k)'s 95% interval."),
    Column("shared_taste", "number", "With repeats: the share of a rating's variance that raters share."),
    Column("private_taste", "number", "With repeats: the share that is a rater's own, leniency aside."),
    Column("noise", "number", "With repeats: the share that changes when a rater sees a walker again."),
)
METHOD = Column("method", "text", "How the axis was fitted: bayes, or paper as in Troje (2008).")
AXIS = (
    Column("part", "text", "mean is the average walker; adding α times step gives the walker at α."),
    columns.N_RATERS,
    Column("loo_r", "number", "The correlation of the means with their leave-one-out predictions."),
    Column("p_value", "number", "How often means shuffled among the walkers fit as well."),
    METHOD,
    Column("alpha_low", "number", "The lowest α at which the walker still shows what the labels say."),
    Column("alpha_high", "number", "The highest such α."),
)


@dataclass(frozen=True)
class Reports:
    """The pool's traits, read a few at a time. With `keep` they are computed once, for several tables."""

    pool: Pool
    method: Method = DEFAULT_METHOD
    keep: bool = False

    @cached_property
    def traits(self) -> list[Trait]:
        return list_traits(self.pool)

    @cached_property
    def _kept(self) -> list[TraitReport]:
        return list(self._tested())

    def _tested(self) -> Iterator[TraitReport]:
        def tested(read: TraitReport) -> TraitReport:
            _axis_rows(read)  # While the regression is still in its small cache.
            return read

        reads = read_traits(self.pool, self.traits, self.method)
        # Fitting is mostly matrix products, during which another thread may run.
        with ThreadPoolExecutor(2) as threads:
            while some := list(islice(reads, TRAITS_AT_ONCE)):
                yield from threads.map(tested, some)

    def each(self, *, tested: bool = False) -> Iterable[TraitReport]:
        """`tested` says that the axes' statistics will be read."""
        if self.keep:
            return self._kept
        return self._tested() if tested else read_traits(self.pool, self.traits, self.method)


def wording(trait: Trait) -> tuple[str, ...]:
    return trait.name, trait.low_label, trait.high_label


def _identity(trait: Trait) -> tuple[object, ...]:
    return trait.id, trait.steps, trait.condition, trait.set_id


def means_table(reports: Reports) -> Table:
    def rows() -> Iterator[tuple[Any, ...]]:
        for read in reports.each():
            means = read.means
            scores = read.axis.scores if read.axis else np.full(len(read.walker_set), np.nan)
            values = np.column_stack(
                [means.mean, means.sd, means.n_raters, means.low, means.high, means.adjusted, scores]
            )
            labels, shared = wording(read.trait), (*_identity(read.trait), read.method)
            for walker in np.flatnonzero(means.n_raters):
                yield *labels, read.walker_set.ids[walker], *values[walker].tolist(), shared

    description = "One row a trait and rated walker."
    return Table(
        "traits", description, (*WORDING, *MEANS, *OF_TRAIT, METHOD), rows, n_shared=len(OF_TRAIT) + 1
    )


def wide_table(reports: Reports, adjusted: bool) -> Table:
    traits = reports.traits
    first = (WALKER, columns.SET)
    names = distinct_names(traits, taken=[column.name for column in (*first, FILTERS, SIMULATED)])
    kind = "adjusted mean" if adjusted else "mean"
    suffix = " adjusted" if adjusted else ""

    def column(name: str, trait: Trait) -> Column:
        scale = f"from 1 ({trait.low_label}) to {trait.steps} ({trait.high_label})"
        return Column(
            name + suffix, "number", f"The {kind} of {trait.name} {scale}, condition {trait.condition}."
        )

    def rows() -> Iterator[tuple[Any, ...]]:
        by_set: dict[str, dict[int, Floats]] = defaultdict(dict)
        for place, read in enumerate(reports.each()):
            by_set[read.trait.set_id][place] = (
                read.ratings.fit.walker_effects if adjusted else read.ratings.means
            )
        for set_id, own in by_set.items():
            ids = load_set(reports.pool.connection, set_id).ids
            for walker, means in zip(ids, np.column_stack([*own.values()]), strict=True):
                cells = np.full(len(traits), np.nan)
                cells[list(own)] = means
                yield walker, set_id, *cells.tolist()

    name = "adjusted-wide" if adjusted else "traits-wide"
    return Table(
        name, f"One row a walker and one {kind} a trait.", (*first, *map(column, names, traits)), rows
    )


def reliability_table(reports: Reports) -> Table:
    def rows() -> Iterator[tuple[Any, ...]]:
        for read in reports.each():
            found = vars(read.reliability) if read.reliability else {}
            coefficients = [found.get(column.name) for column in COEFFICIENTS_OF_RELIABILITY]
            trait = read.trait
            yield *wording(trait), trait.n_raters, trait.n_ratings, *coefficients, *_identity(trait)

    declared = (*WORDING, columns.N_RATERS, columns.N_RATINGS, *COEFFICIENTS_OF_RELIABILITY, *OF_TRAIT)
    return Table(
        "reliability", "One row a trait. A coefficient is empty where the data are too few.", declared, rows
    )


def _axis_rows(read: TraitReport) -> list[tuple[Any, ...]]:
    if (axis := read.axis) is None:
        return []
    facts = (read.trait.n_raters, axis.loo_r, axis.p_value, axis.method, *axis.alpha_range)
    parts = {"mean": axis.mean, "step": axis.step}
    labels, identity = wording(read.trait), _identity(read.trait)
    return [(*labels, part, *facts, *identity, *numbers.tolist()) for part, numbers in parts.items()]


def axes_table(reports: Reports) -> Table:
    def rows() -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(map(_axis_rows, reports.each(tested=True)))

    description = (
        "Two rows for each trait that has an axis: the mean walker, and one step towards high_label."
    )
    return Table("axes", description, (*WORDING, *AXIS, *OF_TRAIT, *columns.COEFFICIENTS), rows)
