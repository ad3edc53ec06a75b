"""`eigenwalker export`: ratings and what is derived from them, as files."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from eigenwalker.cli.filters import MethodOption, with_filters

app = typer.Typer()

TableName = Literal[
    "ratings", "sessions", "traits", "traits-wide", "adjusted-wide",
    "reliability", "axes", "walkers", "choices", "consent", "exclusions", "codebook", "dataset",
]  # fmt: skip
FORMAT_HELP = "csv, excel-csv, xlsx, json, parquet, sav or zip (Psych-DS); by default the file's extension."


@app.command()
@with_filters
def export(
    table: Annotated[TableName, typer.Argument(help="What to export; `dataset` is a zip of everything.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")],
    filters: Any,
    format: Annotated[str | None, typer.Option(help=FORMAT_HELP)] = None,
    identifiers: Annotated[
        bool, typer.Option("--identifiers", help="Add a study's recruitment identifiers, and who walked.")
    ] = False,
    practice: Annotated[bool, typer.Option("--practice", help="Add practice trials to the ratings.")] = False,
    method: MethodOption = "bayes",
) -> None:
    """Export the consenting sessions of the common pool, or of one study."""
    from eigenwalker.exports.pooled.export import export

    export(
        table,
        output,
        format=format,
        identifiers=identifiers,
        practice=practice,
        method=method,
        **filters.in_use(),
    )
    source = "" if filters.study else " from the common pool"
    typer.echo(f"Wrote {output}{source}. Filters: {filters.describe()}.", err=True)
