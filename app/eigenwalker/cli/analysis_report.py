"""Analyses as text for a terminal, as JSON and as figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from eigenwalker.cli.grid import number_row, print_grid
from eigenwalker.cli.output import print_json
from eigenwalker.exports.analysis_figures import FACTOR_FIGURES, draw_means
from eigenwalker.render.figures import Drawing, save_figures, shorten
from eigenwalker.stats.factors import FactorAnalysis
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import TARGET, Reliability, reliability, walker_means
from eigenwalker.stats.tables.columns import StimulusTable
from eigenwalker.tabular.table import SIMULATED_NOTICE, Table

if TYPE_CHECKING:
    from eigenwalker.traits.factors import TraitFactors

Source = Mapping[str, object]
TITLES = {
    "icc_2_1": "ICC(2,1)", "icc_2_k": "ICC(2,k)", "icc_2_k_low": "95% from", "icc_2_k_high": "to",
    "alpha": "Alpha", "split_half": "Split-half",
    "shared_taste": "Shared", "private_taste": "Private", "noise": "Noise",
}  # fmt: skip


def table_source(table: StimulusTable, used: Sequence[str]) -> Source:
    facts = {"source": table.source, "simulated": table.simulated, "n_stimuli": len(table.stimuli)}
    return {**facts, "layout": table.layout, "columns": list(used), "ignored": table.ignored}


@dataclass(frozen=True)
class Report:
    """A `source` says what was analysed, and leads the text or the JSON."""

    json: bool
    figures: Path | None
    figure_format: str

    def factors(self, source: Source, analysis: FactorAnalysis, details: Mapping[str, object]) -> None:
        self._save({name: partial(draw, analysis) for name, draw in FACTOR_FIGURES.items()}, source)
        if self.json:
            print_json({**source, **details})
        else:
            _print_factors({**source, "left_out": details["left_out"]}, analysis)

    def site_factors(self, found: "TraitFactors") -> None:
        details = found.to_json()
        source = {name: details[name] for name in ("simulated", "filters", "set", "condition")}
        self.factors(source, found.labelled, details)

    def reliability(self, source: Source, ratings: Ratings, stimuli: Sequence[str]) -> None:
        result = reliability(ratings)
        ends = ratings.values.min(), ratings.values.max()
        self._save({"means": partial(draw_means, stimuli, walker_means(ratings), ends)}, source)
        if self.json:
            print_json({**source, **vars(result)})
        else:
            print_reliability(source, result)

    def reliabilities(self, source: Source, table: Table) -> None:
        traits = [
            dict(zip((column.name for column in table.columns), row, strict=True)) for row in table.rows()
        ]
        if self.json:
            print_json({**source, "traits": traits})
            return
        _print_facts(source)
        shown = {name: title for name, title in TITLES.items() if any(t[name] is not None for t in traits)}
        rows = (
            [
                *number_row("{trait} ({low_label}–{high_label})".format_map(trait), map(trait.get, shown)),
                *(
                    "–" if trait[count] is None else f"{trait[count]:,}"
                    for count in ("n_raters", "more_raters")
                ),
            ]
            for trait in traits
        )
        print_grid([f"{len(traits)} traits", *shown.values(), "Raters", f"More for {TARGET}"], rows)

    def _save(self, drawings: Mapping[str, Drawing], source: Source) -> None:
        if self.figures:
            caption = f"Filters: {_text(source['filters'])}." if source.get("filters") else ""
            simulated = bool(source["simulated"])
            save_figures(drawings, self.figures, self.figure_format, simulated=simulated, caption=caption)


def _print_factors(source: Source, analysis: FactorAnalysis) -> None:
    _print_facts(source)
    observed, chance = analysis.scree
    typer.echo(f"\nParallel analysis finds {analysis.suggested} above chance.")
    shown = range(min(len(observed), max(analysis.suggested, len(analysis.names)) + 3))
    print_grid(
        ["", "Eigenvalue", "Chance"], [number_row(str(i + 1), [observed[i], chance[i]]) for i in shown]
    )

    method = "Principal components" if analysis.method == "components" else "Common factors"
    typer.echo(f"\n{method}, {'unrotated' if analysis.rotation == 'none' else analysis.rotation}:")
    rows = [
        number_row(analysis.traits[i], [*analysis.loadings[i], analysis.communalities[i]])
        for i in analysis.trait_order
    ]
    shares = [*analysis.explained_variance, analysis.explained_variance.sum()]
    print_grid(
        ["", *analysis.names, "Communality"], [*rows, ["Explained variance", *(f"{s:.2%}" for s in shares)]]
    )
    if analysis.rotation == "promax":
        typer.echo("\nCorrelations between them:")
        print_grid(["", *analysis.names], map(number_row, analysis.names, analysis.factor_correlations))
    for note in analysis.notes:
        typer.echo(f"Note: {shorten(note, 300)}")


def print_reliability(source: Source, result: Reliability) -> None:
    _print_facts(source)
    k = f"{result.raters_per_walker:.1f}".removesuffix(".0")
    rows = [
        number_row("ICC(2,1), one rater", [result.icc_2_1, result.icc_2_1_low, result.icc_2_1_high]),
        number_row(
            f"ICC(2,k), the mean of {k} raters", [result.icc_2_k, result.icc_2_k_low, result.icc_2_k_high]
        ),
        [*number_row("Cronbach's alpha", [result.alpha]), "", ""],
        [*number_row("Split-half", [result.split_half]), "", ""],
    ]
    typer.echo()
    print_grid([f"{result.n_ratings:,} ratings by {result.n_raters:,} raters", "", "95% from", "to"], rows)
    if result.noise is not None:
        typer.echo(
            f"\nLeniency aside, a single rating is {result.shared_taste:.0%} shared taste, "
            f"{result.private_taste:.0%} private taste and {result.noise:.0%} noise."
        )
    if result.more_raters is None:
        typer.echo(f"\nThese raters show no agreement beyond chance, so no number is sure to reach {TARGET}.")
    elif result.more_raters:
        typer.echo(f"\nAbout {result.more_raters:,} more would bring ICC(2,k) to {TARGET}.")
    else:
        typer.echo(f"\nICC(2,k) has reached {TARGET}.")


def _print_facts(facts: Source) -> None:
    titles = {
        "n_stimuli": "Stimuli",
        "columns": "Analysed" if facts.get("layout") else "Columns used",
    }
    for name, fact in facts.items():
        if name == "simulated" and fact:
            typer.echo(SIMULATED_NOTICE)
        elif fact:
            typer.echo(
                f"{titles.get(name, name.replace('_', ' ').capitalize())}: {shorten(_text(fact), 2000)}"
            )


def _text(fact: object) -> str:
    if isinstance(fact, Mapping):
        return ", ".join(f"{key} ({_text(value)})" for key, value in fact.items())
    return ", ".join(fact) if isinstance(fact, list) else str(fact)
