"""`eigenwalker analyse`: factors and reliability, of a user's table or of the site's ratings."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from eigenwalker.cli.filters import with_filters
from eigenwalker.cli.output import JsonFlag
from eigenwalker.errors import InvalidInputError

if TYPE_CHECKING:
    from eigenwalker.cli.analysis_report import Report

app = typer.Typer(name="analyse", help="Factor analysis and reliability.", no_args_is_help=True)

TableFile = Annotated[
    Path | None,
    typer.Argument(help="A CSV, TSV or xlsx file with one row a stimulus. Without it, the site's ratings."),
]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave one out. Repeatable.")]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Use a column that looks like numbering or a total."),
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet; by default the fullest.")]
Figures = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save the figures in this folder.")]
FigureFormat = Annotated[Literal["svg", "png", "pdf"], typer.Option(case_sensitive=False)]


@app.command()
@with_filters
def factors(
    filters: Any,
    table: TableFile = None,
    drop: Drop = None,
    keep: Keep = None,
    sheet: Sheet = None,
    factors: Annotated[
        int | None, typer.Option(help="How many; by default parallel analysis decides.")
    ] = None,
    method: Annotated[Literal["components", "common"], typer.Option(case_sensitive=False)] = "components",
    rotation: Annotated[Literal["none", "varimax", "promax"], typer.Option(case_sensitive=False)] = "none",
    min_raters: Annotated[
        int | None, typer.Option(help="The raters that a trait of the site needs; 5.")
    ] = None,
    condition: Annotated[
        str | None, typer.Option(help="The stimulus condition of the site's traits.")
    ] = None,
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Find the main dimensions among traits, which are the table's numeric columns."""
    from eigenwalker.cli.analysis_report import Report, table_source

    report = Report(json, figures, figure_format)
    of_site = {"min_raters": min_raters, "condition": condition, **filters.in_use()}
    _check_options(table, of_table={"keep": keep, "sheet": sheet}, of_site=of_site)
    if table is None:
        from eigenwalker.traits.factors import pooled_factors

        found = pooled_factors(factors=factors, method=method, rotation=rotation, drop=drop, **of_site)
        report.site_factors(found)
        return
    from eigenwalker.stats.factors import analyse_factors
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, drop=drop or (), keep=keep or (), sheet=sheet)
    analysis = analyse_factors(
        data.values, data.columns, data.stimuli, n_factors=factors, method=method, rotation=rotation
    )
    report.factors(table_source(data, analysis.traits), analysis, analysis.to_json())


@app.command()
@with_filters
def reliability(
    filters: Any,
    table: TableFile = None,
    drop: Drop = None,
    keep: Keep = None,
    sheet: Sheet = None,
    trait: Annotated[str | None, typer.Option(help="One trait of the site, by name or id; else all.")] = None,
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Measure agreement among raters, which are the table's numeric columns."""
    from eigenwalker.cli.analysis_report import Report, table_source

    report = Report(json, figures, figure_format)
    of_table = {"drop": drop, "keep": keep, "sheet": sheet}
    _check_options(table, of_table=of_table, of_site={"trait": trait, **filters.in_use()})
    if table is None:
        _site_reliability(report, trait, filters)
        return
    from eigenwalker.stats.ratings import Ratings
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, drop=drop or (), keep=keep or (), sheet=sheet)
    report.reliability(table_source(data, data.columns), Ratings.from_table(data.values), data.stimuli)


def _site_reliability(report: "Report", trait: str | None, filters: Any) -> None:
    from eigenwalker.db.facts import is_simulated
    from eigenwalker.exports.pooled.traits import reliability_table
    from eigenwalker.installation import open_installation
    from eigenwalker.traits.catalogue import find_trait
    from eigenwalker.traits.means import read_trait
    from eigenwalker.traits.pool import open_pool

    if report.figures and not trait:
        raise InvalidInputError("A figure shows one trait: name it with --trait.", field="trait")
    with open_installation() as database, open_pool(database, None, filters) as pool:
        source = {"simulated": is_simulated(pool.connection), "filters": filters.in_use()}
        if trait is None:
            report.reliabilities(source, reliability_table(pool))
        else:
            read = read_trait(pool, find_trait(pool, trait))
            report.reliability(source | {"trait": read.trait.title}, read.ratings, read.walker_set.ids)


def _check_options(table: Path | None, of_table: Mapping[str, object], of_site: Mapping[str, object]) -> None:
    """An option that would have no effect is refused, lest anyone take the result for a filtered one."""
    for name, value in (of_site if table else of_table).items():
        if value is not None:
            where = "the site's ratings, not to a table" if table else "a table, and none is given"
            raise InvalidInputError(f"--{name.replace('_', '-')} applies to {where}.", field=name)
