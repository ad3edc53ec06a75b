"""`eigenwalker analyse`: factors and reliability, of a user's table or of the site's ratings."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from eigenwalker.cli.filters import with_filters
from eigenwalker.cli.option_group import option_group
from eigenwalker.cli.output import JsonFlag
from eigenwalker.errors import InvalidInputError

if TYPE_CHECKING:
    from eigenwalker.cli.analysis_report import Report

app = typer.Typer(name="analyse", help="Factor analysis and reliability.", no_args_is_help=True)

TableFile = Annotated[
    Path | None,
    typer.Argument(help="A CSV, TSV, xlsx, xls or ods file. Without it, the site's ratings."),
]
with_table_options = option_group(
    "of_table",
    {
        "drop": Annotated[
            list[str] | None, typer.Option(metavar="COLUMN", help="Leave one out. Repeatable.")
        ],
        "keep": Annotated[
            list[str] | None,
            typer.Option(metavar="COLUMN", help="Use a column that looks like numbering or a total."),
        ],
        "sheet": Annotated[str | None, typer.Option(help="The workbook's sheet; by default the fullest.")],
        "stimulus": Annotated[
            str | None, typer.Option(metavar="COLUMN", help="With one row a rating: the column of stimuli.")
        ],
        "rater": Annotated[
            str | None,
            typer.Option(metavar="COLUMN", help="With one row a rating or a rater: the column of raters."),
        ],
        "value": Annotated[
            list[str] | None,
            typer.Option(
                metavar="COLUMN", help="The column of ratings; in a survey, a pattern such as '*_warm'."
            ),
        ],
        "where": Annotated[
            list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Use only these rows. Repeatable.")
        ],
        "rows": Annotated[
            Literal["stimuli", "raters"] | None,
            typer.Option(help="What a row is, where the table leaves doubt."),
        ],
    },
)
Figures = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save the figures in this folder.")]
FigureFormat = Annotated[Literal["svg", "png", "pdf"], typer.Option(case_sensitive=False)]


@app.command()
@with_filters
@with_table_options
def factors(
    filters: Any,
    of_table: dict[str, Any],
    table: TableFile = None,
    trait: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="With --value: the column that names the traits.")
    ] = None,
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
    axis_method: Annotated[
        Literal["bayes", "paper"] | None, typer.Option(help="How the site's factors get their walkers.")
    ] = None,
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Find the main dimensions among traits."""
    from eigenwalker.cli.analysis_report import Report, table_source

    report = Report(json, figures, figure_format)
    of_site = {
        "min_raters": min_raters,
        "condition": condition,
        "axis_method": axis_method,
        **filters.in_use(),
    }
    drop = of_table.pop("drop")  # It applies to the site's traits as well.
    of_table["trait"] = trait
    _check_options(table, of_table=of_table, of_site=of_site)
    if table is None:
        from eigenwalker.traits.factors import pooled_factors

        found = pooled_factors(factors=factors, method=method, rotation=rotation, drop=drop, **of_site)
        report.site_factors(found)
        return
    from eigenwalker.stats.factors import analyse_factors
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, of="traits", drop=drop, **of_table)
    analysis = analyse_factors(
        data.values, data.columns, data.stimuli, n_factors=factors, method=method, rotation=rotation
    )
    report.factors(table_source(data, analysis.traits), analysis, analysis.to_json())


@app.command()
@with_filters
@with_table_options
def reliability(
    filters: Any,
    of_table: dict[str, Any],
    table: TableFile = None,
    trait: Annotated[str | None, typer.Option(help="One trait of the site, by name or id; else all.")] = None,
    figures: Figures = None,
    figure_format: FigureFormat = "svg",
    json: JsonFlag = False,
) -> None:
    """Measure agreement among raters."""
    from eigenwalker.cli.analysis_report import Report, table_source

    report = Report(json, figures, figure_format)
    _check_options(table, of_table=of_table, of_site={"trait": trait, **filters.in_use()})
    if table is None:
        _site_reliability(report, trait, filters)
        return
    from eigenwalker.stats.stimulus_table import read_stimulus_table

    data = read_stimulus_table(table, of="raters", **of_table)
    report.reliability(table_source(data, data.columns), data.ratings, data.stimuli)


def _site_reliability(report: "Report", trait: str | None, filters: Any) -> None:
    from eigenwalker.db.facts import is_simulated
    from eigenwalker.exports.pooled.traits import Reports, reliability_table
    from eigenwalker.installation import open_existing
    from eigenwalker.traits.catalogue import find_trait
    from eigenwalker.traits.means import read_trait
    from eigenwalker.traits.pool import open_pool

    if report.figures and not trait:
        raise InvalidInputError("A figure shows one trait: name it with --trait.", field="trait")
    with open_existing() as database, open_pool(database, None, filters) as pool:
        source = {"simulated": is_simulated(pool.connection), "filters": filters.in_use()}
        if trait is None:
            report.reliabilities(source, reliability_table(Reports(pool)))
        else:
            read = read_trait(pool, find_trait(pool, trait))
            report.reliability(source | {"trait": read.trait.title}, read.ratings, read.walker_set.ids)


def _check_options(table: Path | None, of_table: Mapping[str, object], of_site: Mapping[str, object]) -> None:
    """An option that would have no effect is refused, lest anyone take the result for a filtered one."""
    for name, value in (of_site if table else of_table).items():
        if value is not None:
            where = "the site's ratings, not to a table" if table else "a table, and none is given"
            raise InvalidInputError(f"--{name.replace('_', '-')} applies to {where}.", field=name)
