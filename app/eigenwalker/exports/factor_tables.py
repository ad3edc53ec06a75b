"""The site's factor analysis as tables."""

from eigenwalker.exports.pooled.columns import HIGH_LABEL, LOW_LABEL, N_RATERS, TRAIT, TRAIT_ID, WALKER
from eigenwalker.tabular.table import FILTERS, SIMULATED, Column, Table
from eigenwalker.traits.catalogue import distinct_names
from eigenwalker.traits.factors import TraitFactors

HOW = (
    Column("method", "text", "components for principal components, or common for common factors."),
    Column("rotation", "text", "none, varimax or promax."),
)


def factor_tables(found: TraitFactors) -> dict[str, Table]:
    analysis, traits = found.analysis, list(found.traits.values())
    how = analysis.method, analysis.rotation

    def by_factor(meaning: str) -> list[Column]:
        return [
            Column(name.lower().replace(" ", "_"), "number", f"{meaning} {name}.") for name in analysis.names
        ]

    communality = Column(
        "communality", "number", "The share of the trait's variance that the factors explain."
    )
    names = distinct_names(traits, taken=[column.name for column in (TRAIT, FILTERS, SIMULATED)])
    contents = {
        "loadings": (
            [
                TRAIT,
                LOW_LABEL,
                HIGH_LABEL,
                TRAIT_ID,
                N_RATERS,
                *by_factor("The loading on"),
                communality,
                *HOW,
            ],
            lambda: (
                (
                    trait.name,
                    trait.low_label,
                    trait.high_label,
                    trait.id,
                    trait.n_raters,
                    *loadings,
                    shared,
                    *how,
                )
                for trait, loadings, shared in zip(
                    traits, analysis.loadings, analysis.communalities, strict=True
                )
            ),
        ),
        "scores": (
            [WALKER, *by_factor("The score on"), *HOW],
            lambda: (
                (walker, *row, *how) for walker, row in zip(analysis.stimuli, analysis.scores, strict=True)
            ),
        ),
        "correlations": (
            [TRAIT, *(Column(name, "number", f"The correlation with {name}.") for name in names)],
            lambda: ((name, *row.tolist()) for name, row in zip(names, analysis.correlations, strict=True)),
        ),
    }
    return {
        name: Table(
            name,
            f"The {name} of a factor analysis.",
            columns,
            rows,
            found.filters.describe(),
            found.simulated,
        )
        for name, (columns, rows) in contents.items()
    }
