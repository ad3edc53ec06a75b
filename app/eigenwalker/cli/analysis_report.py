"""Analyses as text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

import typer
from rich.cells import cell_len

from eigenwalker.exports.figures import shorten
from eigenwalker.stats.factors import FactorAnalysis
from eigenwalker.stats.reliability import TARGET, Reliability
from eigenwalker.stats.stimulus_table import StimulusTable


def table_source(table: StimulusTable, used: Sequence[str]) -> dict[str, object]:
    return {
        "source": table.source,
        "n_stimuli": len(table.stimuli),
        "columns": list(used),
        "ignored": table.ignored,
    }


def print_factors(source: Mapping[str, object], analysis: FactorAnalysis) -> None:
    _print_facts({**source, "left_out": analysis.left_out})
    observed, chance = analysis.scree
    typer.echo(f"\nParallel analysis finds {analysis.suggested} above chance.")
    shown = range(min(len(observed), max(analysis.suggested, len(analysis.names)) + 3))
    _print_grid(["", "Eigenvalue", "Chance"], [_line(str(i + 1), [observed[i], chance[i]]) for i in shown])

    method = "Principal components" if analysis.method == "components" else "Common factors"
    typer.echo(f"\n{method}, {'unrotated' if analysis.rotation == 'none' else analysis.rotation}:")
    rows = [
        _line(analysis.traits[i], [*analysis.loadings[i], analysis.communalities[i]])
        for i in analysis.trait_order
    ]
    shares = [*analysis.explained_variance, analysis.explained_variance.sum()]
    _print_grid(
        ["", *analysis.names, "Communality"], [*rows, ["Explained variance", *(f"{s:.2%}" for s in shares)]]
    )
    if analysis.rotation == "promax":
        typer.echo("\nCorrelations between them:")
        _print_grid(["", *analysis.names], map(_line, analysis.names, analysis.factor_correlations))
    for note in analysis.notes:
        typer.echo(f"Note: {shorten(note, 300)}")


def print_reliability(source: Mapping[str, object], result: Reliability) -> None:
    _print_facts(source)
    k = f"{result.raters_per_walker:.1f}".removesuffix(".0")
    rows = [
        _line("ICC(2,1), one rater", [result.icc_2_1]),
        _line(f"ICC(2,k), the mean of {k} raters", [result.icc_2_k]),
        _line("Cronbach's alpha", [result.alpha]),
        _line("Split-half", [result.split_half]),
    ]
    typer.echo()
    _print_grid([f"{result.n_ratings:,} ratings by {result.n_raters:,} raters", ""], rows)
    if result.more_raters is None:
        typer.echo(f"\nThese raters show no agreement, so more like them would not reach {TARGET}.")
    elif result.more_raters:
        typer.echo(f"\nAbout {result.more_raters:,} more would bring ICC(2,k) to {TARGET}.")
    else:
        typer.echo(f"\nICC(2,k) has reached {TARGET}.")


def _print_facts(facts: Mapping[str, object]) -> None:
    titles = {"n_stimuli": "Stimuli", "columns": "Columns used"}
    for name, fact in facts.items():
        if isinstance(fact, Mapping):
            fact = [f"{key} ({value})" for key, value in fact.items()]
        if fact:
            text = ", ".join(fact) if isinstance(fact, list) else str(fact)
            typer.echo(f"{titles.get(name, name.replace('_', ' ').capitalize())}: {shorten(text, 2000)}")


def _line(name: str, values: Iterable[float | None]) -> list[str]:
    return [shorten(name, 48), *("undefined" if value is None else f"{value:z.3f}" for value in values)]


def _print_grid(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Never wrapped or cut to the terminal's width, so that no digit is lost in a pipe."""
    lines = [header, *rows]
    first, *widths = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        typer.echo(f"{name}{' ' * (first - cell_len(name))}{''.join(numbers)}".rstrip())
