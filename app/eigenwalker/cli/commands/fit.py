"""`eigenwalker fit`: one recording to one walker."""

from pathlib import Path
from typing import Annotated

import typer

from eigenwalker.cli.output import JsonFlag, print_json
from eigenwalker.errors import InvalidInputError

app = typer.Typer()

Units = Annotated[
    str | None, typer.Option(help="mm, cm, m, in, or the millimetres in one unit. By default the file's own.")
]
Rate = Annotated[float | None, typer.Option(help="Frames a second. By default the file's own.")]
Mapping = Annotated[Path | None, typer.Option(help="A TOML file with further marker or joint names.")]


@app.command()
def fit(
    file: Annotated[Path, typer.Argument(help="C3D, BVH, AMC, TRC, CSV, TSV, a workbook or Troje's matrix.")],
    units: Units = None,
    rate: Rate = None,
    mapping: Mapping = None,
    asf: Annotated[Path | None, typer.Option(help="An AMC file's skeleton, if it is not beside it.")] = None,
    subject: Annotated[
        str | None, typer.Option(help="Whose markers, if the file has several people.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="A workbook's sheet. By default the one with positions.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write Troje's 46 × 5 matrix: .csv, .tsv or .txt.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fit a walker's 226 numbers to the steady walking in a recording."""
    from eigenwalker import mocap
    from eigenwalker.spreadsheet import WORKBOOK_SUFFIXES

    if output and output.exists() and output.samefile(file):
        raise InvalidInputError(f"Writing to {output} would replace the recording: choose another name.")
    if sheet is not None and file.suffix.lower() not in WORKBOOK_SUFFIXES:
        raise InvalidInputError(f"{file.name} is not a workbook, so it has no sheets (--sheet).")
    try:
        result = mocap.fit_file(file, mocap.Options(units, rate, mapping, asf, subject, sheet))
    except InvalidInputError as error:
        if error.field not in ("units", "rate", "mapping", "asf", "subject", "sheet"):
            raise
        raise InvalidInputError(f"{str(error).removesuffix('.')} (--{error.field}).") from error
    if output:
        mocap.write_matrix(output, result.coefficients, result.speed_m_s)
    if as_json:
        print_json({"period_s": result.period_s} | {k: v for k, v in vars(result).items() if k != "recorded"})
        return
    typer.echo(f"Period              {result.period_s:.3f} s")
    if result.speed_m_s is not None:
        typer.echo(f"Speed               {result.speed_m_s:.2f} m/s")
    if result.explained_variance is not None:
        typer.echo(f"Explained variance  {result.explained_variance:.1%}")
        typer.echo(f"Cycles              {result.n_cycles:g} used of {result.n_cycles_seen:g} seen")
    if result.spread_mm is not None:
        typer.echo(
            f"Spread of cycles    {result.spread_mm:.0f} mm a joint, {result.period_sd_s:.3f} s in period"
        )
    for note in result.notes:
        typer.echo(note)
