"""`eigenwalker observer`: the Bayesian observer of the form lab."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from eigenwalker.cli.commands.studies import opened_study
from eigenwalker.cli.output import JsonFlag, present, print_json

app = typer.Typer(name="observer", help="Run the Bayesian observer of the form lab.", no_args_is_help=True)


@app.command()
def simulate(
    stimulus: Annotated[Literal["walker", "square"], typer.Option(help="What the observer sees.")],
    trials: Annotated[int, typer.Option(help="How many trials to run.")] = 10_000,
    weight: Annotated[
        float | None, typer.Option(help="The position module's weight, 0 to 1. Fitted to 50% unless given.")
    ] = None,
    prior: Annotated[float, typer.Option(help="The prior for the position cue's direction.")] = 0.5,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same trials.")] = 0,
    position_sd: Annotated[
        float | None, typer.Option(help="The position likelihood's width in degrees of visual angle.")
    ] = None,
    orientation_sd: Annotated[
        float | None, typer.Option(help="The orientation likelihood's width in degrees.")
    ] = None,
    order_penalty: Annotated[
        float | None, typer.Option(help="The weight of a step between templates that is out of order.")
    ] = None,
    combination: Annotated[
        Literal["posteriors", "likelihoods"], typer.Option(help="What the two modules contribute to the sum.")
    ] = "posteriors",
    as_json: JsonFlag = False,
) -> None:
    """Show the observer ambiguous trials, and count how often it follows the position cue."""
    from eigenwalker.form import figures, fitting
    from eigenwalker.form.observer import Observer

    given = {
        "position_sd_deg": position_sd,
        "orientation_sd_deg": orientation_sd,
        "order_penalty": order_penalty,
    }
    observer = Observer(**{k: v for k, v in given.items() if v is not None}, combination=combination)
    result = fitting.simulate(
        figures.figure(stimulus), trials, weight=weight, prior=prior, seed=seed, observer=observer
    )
    if as_json:
        settings = {"stimulus": stimulus, "trials": trials, "prior": prior, "seed": seed}
        print_json(settings | asdict(result) | {"observer": asdict(observer)})
        return
    origin = "fitted to 50% on other trials" if weight is None else "given"
    typer.echo(f"Position weight: {result.weight:.4f} ({origin})")
    typer.echo(
        f"Followed position on {result.position_share:.1%} of {trials:,} simulated trials "
        f"(standard error {result.standard_error:.1%})"
    )


@app.command()
def analyse(
    code: Annotated[str, typer.Argument(help="A form study's code.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the tables and figures.")],
    table_format: Annotated[str, typer.Option("--format", help="The tables' format.")] = "csv",
    figure_format: Annotated[str, typer.Option(help="svg, png or pdf.")] = "svg",
    threshold: Annotated[
        Literal["uncorrected", "corrected"], typer.Option(help="For pictures of classification images.")
    ] = "uncorrected",
    as_json: JsonFlag = False,
) -> None:
    """Set a study's answers beside the observer's, and save every table and figure."""
    from eigenwalker.exports.study_results import save_results

    with opened_study(code) as (database, study):
        saved = save_results(database, study, output, table_format, figure_format, threshold=threshold)
    files = list(map(str, saved))
    present(as_json, {"files": files}, "\n".join(files))
