"""The site's factor analysis as tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from eigenwalker.exports.pooled.columns import N_RATERS, TRAIT, TRAIT_ID
from eigenwalker.exports.pooled.traits import WORDING, wording
from eigenwalker.sessions.columns import WALKER
from eigenwalker.tabular.table import FILTERS, SIMULATED, Column, Table
from eigenwalker.traits.catalogue import distinct_names
from eigenwalker.traits.factors import TraitFactors

HOW = (
    Column("method", "text", "components for principal components, or common for common factors."),
    Column("rotation", "text", "none, varimax or promax."),
)
COMMUNALITY = Column("communality", "number", "The share of the trait's variance that the factors explain.")


def factor_tables(found: TraitFactors) -> dict[str, Table]:
    analysis, traits = found.analysis, list(found.traits.values())
    how = analysis.method, analysis.rotation

    def by_factor(meaning: str) -> list[Column]:
        return [
            Column(name.lower().replace(" ", "_"), "number", f"{meaning} {name}.") for name in analysis.names
        ]

    def table(name: str, columns: list[Column], rows: Callable[[], Iterable[Sequence[Any]]]) -> Table:
        description = f"The {name} of a factor analysis."
        return Table(name, description, columns, rows, found.filters.describe(), found.simulated)

    def loadings() -> Iterator[Sequence[Any]]:
        for trait, row, shared in zip(traits, analysis.loadings, analysis.communalities, strict=True):
            yield *wording(trait), trait.id, trait.n_raters, *row, shared, *how

    def scores() -> Iterator[Sequence[Any]]:
        return ((walker, *row, *how) for walker, row in zip(analysis.stimuli, analysis.scores, strict=True))

    def correlations() -> Iterator[Sequence[Any]]:
        return ((name, *row.tolist()) for name, row in zip(names, analysis.correlations, strict=True))

    names = distinct_names(traits, taken=[column.name for column in (TRAIT, FILTERS, SIMULATED)])
    by_trait = [Column(name, "number", f"The correlation with {name}.") for name in names]
    of_loadings = [*WORDING, TRAIT_ID, N_RATERS, *by_factor("The loading on"), COMMUNALITY, *HOW]
    return {
        "loadings": table("loadings", of_loadings, loadings),
        "scores": table("scores", [WALKER, *by_factor("The score on"), *HOW], scores),
        "correlations": table("correlations", [TRAIT, *by_trait], correlations),
    }
