"""The atlas as text for a terminal. Raters' words pass through `shorten`, which drops control characters."""

from collections.abc import Sequence

import typer

from eigenwalker.cli.analysis_report import print_reliability
from eigenwalker.cli.grid import number_row, print_grid
from eigenwalker.render.figures import shorten
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.curation import PastEdit
from eigenwalker.traits.groups import GroupComparison
from eigenwalker.traits.report import TraitReport

WHOLE = 300


def _status(trait: Trait) -> str:
    return "hidden" if trait.hidden else "published" if trait.published else ""


def print_traits(traits: Sequence[Trait]) -> None:
    if not traits:
        typer.echo("No trait has ratings that match.")
        return
    rows = (
        [
            *(shorten(trait.title, 48), trait.id, trait.condition, str(trait.steps)),
            *(f"{trait.n_raters:,}", f"{trait.n_ratings:,}", _status(trait)),
        ]
        for trait in traits
    )
    print_grid(["Trait", "Id", "Condition", "Steps", "Raters", "Ratings", ""], rows)


def _print_summary(report: TraitReport, heading: str) -> None:
    typer.echo(
        f"{shorten(heading, WHOLE)}\nRaters: {report.trait.n_raters:,}\nFilters: {report.filters.describe()}"
    )
    if report.reliability:
        print_reliability({}, report.reliability)
    else:
        typer.echo(report.no_reliability)
    if axis := report.axis:
        doubt = "" if report.has_evidence else "; random clicks could have given it"
        typer.echo(f"Axis ({axis.method}): left-out r = {axis.loo_r:.2f}, p = {axis.p_value:.4f}{doubt}.")
    typer.echo()


def print_report(report: TraitReport) -> None:
    _print_summary(report, report.trait.title)
    rows = (
        [
            *number_row(row["walker"], map(row.get, ("mean", "low", "high", "adjusted", "sd"))),
            str(row["n_raters"]),
        ]
        for row in report.walkers()
    )
    print_grid(["Walker", "Mean", "95% from", "to", "Adjusted", "SD", "Raters"], rows)


def print_comparison(comparison: GroupComparison) -> None:
    for name, group in (("A", comparison.a), ("B", comparison.b)):
        _print_summary(group, f"Group {name} on {group.trait.title}")
    correlations = [
        number_row("Adjusted means", [comparison.means_r]),
        number_row("Random halves", [comparison.random_halves_r]),
        number_row("Axes", [comparison.axes_r]),
    ]
    print_grid(["A with B", "r"], correlations)
    if comparison.p_value is not None:
        typer.echo(f"That the groups judge these walkers alike: p = {comparison.p_value:.3f}.")
    if comparison.n_in_both:
        typer.echo(f"Raters in both groups: {comparison.n_in_both:,}, so the differences have no intervals.")
    typer.echo()
    columns = ("mean_a", "mean_b", "difference", "low", "high")
    rows = (number_row(row["walker"], map(row.get, columns)) for row in comparison.walkers())
    print_grid(["Walker", "A", "B", "A - B", "95% from", "to"], rows)


def print_history(trait: Trait, changes: Sequence[PastEdit]) -> None:
    typer.echo(f"{shorten(trait.title, WHOLE)}, id {trait.id}, raters: {trait.n_raters:,}")
    for change in changes:
        typer.echo(
            f"{change.id:>6}  {change.created_at:%Y-%m-%d %H:%M} UTC  {shorten(change.summary, WHOLE)}"
        )
    if not changes:
        typer.echo("It has no edits.")
