"""`eigenwalker analyse`: factors and reliability."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from eigenwalker.cli.output import JsonFlag, print_json

app = typer.Typer(name="analyse", help="Factor analysis and reliability.", no_args_is_help=True)

TableFile = Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx file with one row a stimulus.")]
Drop = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. May be repeated.")
]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Use a column that looks like numbering or a total."),
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet; by default the fullest.")]
Figures = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save the figures in this folder.")]
FigureFormat = Annotated[Literal["svg", "png", "pdf"], typer.Option(case_sensitive=False)]


@app.command()
def factors(
    table: TableFile,
    drop: Drop = None,
    keep: Keep = None,
    sheet: Sheet = None,
    factors: Annotated[
        int | None, typer.Option(help="How many; by default parallel analysis decides.")
    ] = None,
    method: Annotated[Literal["components", "common"], typer.Option(case_sensitive=False)] = "components",
    rotation: Annotated[Literal["none", "varimax", "promax"], typer.Option(case_sensitive=False)] = "none",
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Find the main dimensions among traits, which are the table's numeric columns."""
    from eigenwalker.cli import analysis_report as report
    from eigenwalker.exports.analysis_figures import FACTOR_FIGURES
    from eigenwalker.exports.figures import save_figures
    from eigenwalker.stats.factors import analyse_factors
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, drop=drop or (), keep=keep or (), sheet=sheet)
    analysis = analyse_factors(
        data.values, data.columns, data.stimuli, n_factors=factors, method=method, rotation=rotation
    )
    source = report.table_source(data, analysis.traits)
    if figures:
        save_figures(
            {name: partial(draw, analysis) for name, draw in FACTOR_FIGURES.items()}, figures, figure_format
        )
    if json:
        print_json(source | analysis.to_json())
    else:
        report.print_factors(source, analysis)


@app.command()
def reliability(
    table: TableFile,
    drop: Drop = None,
    keep: Keep = None,
    sheet: Sheet = None,
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Measure agreement among raters, which are the table's numeric columns."""
    from eigenwalker.cli import analysis_report as report
    from eigenwalker.exports.analysis_figures import draw_means
    from eigenwalker.exports.figures import save_figures
    from eigenwalker.stats.ratings import Ratings
    from eigenwalker.stats.reliability import reliability, walker_means
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, drop=drop or (), keep=keep or (), sheet=sheet)
    ratings = Ratings.from_table(data.values)
    result = reliability(ratings)
    source = report.table_source(data, data.columns)
    if figures:
        save_figures(
            {"means": partial(draw_means, data.stimuli, walker_means(ratings))}, figures, figure_format
        )
    if json:
        print_json(source | vars(result))
    else:
        report.print_reliability(source, result)
