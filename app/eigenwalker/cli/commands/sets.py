"""`eigenwalker sets`: walker sets from your own recordings."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from eigenwalker.cli.commands.fit import Mapping, Rate, Units
from eigenwalker.cli.output import JsonFlag, present, print_json
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.replacing import write_whole

if TYPE_CHECKING:
    from eigenwalker.db.database import Database
    from eigenwalker.gait.walker_set import WalkerSet
    from eigenwalker.sets.catalogue import SetEntry

app = typer.Typer(name="sets", help="Build and manage walker sets.", no_args_is_help=True)

SetName = Annotated[str, typer.Argument(metavar="SET", help="A set's name or id.")]


def _of_review(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Review")


@contextmanager
def _opened(name: str) -> Iterator[tuple["Database", "SetEntry", "WalkerSet"]]:
    from eigenwalker.installation import open_existing
    from eigenwalker.sets.catalogue import find_entry
    from eigenwalker.sets.store import BUILT_IN_NAME, load_set

    with open_existing(or_empty=name.casefold() == BUILT_IN_NAME.casefold()) as database:
        with database.read() as connection:
            entry = find_entry(connection, name)
            walker_set = load_set(connection, entry.id)
        yield database, entry, walker_set


@app.command()
def build(
    source: Annotated[Path, typer.Argument(metavar="MANIFEST", help="A manifest, a folder or a zip.")],
    name: Annotated[str | None, typer.Option(help="The new set's name.")] = None,
    root: Annotated[Path | None, typer.Option(help="Where a manifest's files are, if not beside it.")] = None,
    extend: Annotated[bool, typer.Option("--extend", help="Add the built-in walkers.")] = False,
    remove_offsets: Annotated[
        bool | None,
        typer.Option(
            "--remove-source-offsets/--keep-offsets",
            help="Bring the labs in the column 'source' to one mean, or move no walker at all. "
            "By default only --extend moves any.",
            show_default=False,
        ),
    ] = None,
    owner: Annotated[
        str | None, typer.Option(help="The one account to see the set. By default all do.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Where to write the quality report.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Store nothing; write JSON with people's names as ids."),
    ] = None,
    units: Units = None,
    rate: Rate = None,
    mapping: Mapping = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=60, help="Processes. By default one a core.")] = None,
    review: Annotated[
        bool, _of_review("Show who is who and each attribute; build nothing.", None, "--review")
    ] = False,
    yes: Annotated[bool, _of_review("Accept the proposal where it is in doubt.", None, "--yes")] = False,
    table: Annotated[
        list[str] | None, _of_review("Use only these tables or sheets, or none.", "FILE#SHEET")
    ] = None,
    file_column: Annotated[
        list[str] | None, _of_review("What names the files, or none.", "[TABLE:]COLUMN")
    ] = None,
    person: Annotated[
        list[str] | None, _of_review("What names the people, or none.", "[TABLE:]COLUMN")
    ] = None,
    group: Annotated[
        Literal["folder", "prefix", "file"] | None, _of_review("What makes a person, where no table says.")
    ] = None,
    assign: Annotated[
        list[str] | None, _of_review("Whose a file is; * stands for any text.", "FILE=PERSON")
    ] = None,
    attribute: Annotated[list[str] | None, _of_review("number, category or ignore.", "COLUMN=TYPE")] = None,
    missing: Annotated[
        list[str] | None, _of_review("A code for missing values; empty for none.", "COLUMN=CODE")
    ] = None,
    level: Annotated[list[str] | None, _of_review("What a spelling stands for.", "COLUMN:TEXT=LEVEL")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fit recordings, combine each person's trials, and store the walkers as a private set."""
    from eigenwalker.cli import set_building
    from eigenwalker.mocap import Options
    from eigenwalker.sets.answers import Answers
    from eigenwalker.sets.building import Recipe

    said = {"table": table, "file_column": file_column, "person": person, "group": group, "assign": assign}
    said |= {"attribute": attribute, "missing": missing, "level": level}
    answers = Answers.model_validate({option: given for option, given in said.items() if given})
    order = set_building.BuildOrder(
        source, root, Recipe(extend, remove_offsets), Options(units, rate, mapping), jobs, answers, yes
    )
    if review:
        with set_building.reviewed(order) as proposal:
            present(as_json, set_building.review_json(proposal), set_building.describe_review(proposal))
        return
    for target in (report, output):
        if target and (target.is_dir() or not target.parent.is_dir() or target.resolve() == source.resolve()):
            raise InvalidInputError(f"{target} cannot be written: name a new file in a folder that exists.")
    if output:
        result = set_building.to_file(order, name or output.stem, output, report)
    elif name is None:
        raise InvalidInputError("Give the new set a name with --name.", field="name")
    else:
        result = set_building.to_database(order, name, owner, report)
    present(as_json, result.to_json(), result.describe())


def _status(entry: "SetEntry", visitors_id: str) -> str:
    return "rated by visitors" if entry.id == visitors_id else "published" if entry.published else "private"


@app.command("list")
def list_sets(as_json: JsonFlag = False) -> None:
    """List the sets."""
    from eigenwalker.installation import open_existing
    from eigenwalker.sets.catalogue import all_sets
    from eigenwalker.sets.store import visitor_set

    with open_existing(or_empty=True) as database, database.read() as connection:
        entries, visitors_id = all_sets(connection), visitor_set(connection).digest
    if as_json:
        print_json({"sets": entries, "default": visitors_id})
        return
    typer.echo(f"{'Id':16}  Walkers  {'Status':17}  Name")
    for entry in entries:
        typer.echo(f"{entry.id}  {entry.n_walkers:7}  {_status(entry, visitors_id):17}  {entry.name}")


@app.command()
def show(
    name: SetName,
    report: Annotated[Path | None, typer.Option(help="Also write the quality report to this file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a set's walkers, and how it was built."""
    from eigenwalker.cli.set_building import BuildResult, write_report
    from eigenwalker.sets.quality import stored_quality

    with _opened(name) as (database, entry, _), database.read() as connection:
        result = BuildResult(entry.id, stored_quality(connection, entry), report)
    write_report(result)
    if as_json:
        print_json(asdict(entry) | result.to_json())
        return
    width = max(len(each.walker.id) for each in result.quality.walkers)
    typer.echo(f"{'Walker':{width}}  Period  Explained  Person")
    for each in result.quality.walkers:
        explained = "" if each.explained_variance is None else f"{each.explained_variance:.1%}"
        typer.echo(f"{each.walker.id:{width}}  {each.period_s:4.2f} s  {explained:>9}  {each.person}")
    for outcome in result.quality.unused_files:
        typer.echo(outcome)
    typer.echo(result.describe())


@app.command()
def export(
    name: SetName,
    output: Annotated[Path, typer.Option("--output", "-o", help="The extension picks the format.")],
) -> None:
    """Write each walker's id, person, attributes and 226 coefficients."""
    from eigenwalker.exports.formats import save
    from eigenwalker.exports.set_table import walkers_table
    from eigenwalker.sets.catalogue import people

    with _opened(name) as (database, entry, walker_set), database.read() as connection:
        save(walkers_table(walker_set, people(connection, entry.id)), output)


@app.command()
def axis(
    name: SetName,
    attribute: Annotated[
        str, typer.Argument(help="A column of the manifest, source, size, speed or a measure.")
    ],
    condition: Annotated[
        str | None,
        typer.Option(
            "--condition",
            "--information",
            help="full, size_normalised, kinematics_only or structure_only. By default each in turn, or full "
            "with --json or --output.",
        ),
    ] = None,
    level: Annotated[str | None, typer.Option(help="The category to set against all others.")] = None,
    method: Annotated[Literal["bayes", "paper"], typer.Option(help="The estimator.")] = "bayes",
    components: Annotated[int, typer.Option(min=1, help="Eigenwalkers for the paper method.")] = 10,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the axis for `eigenwalker render --axis`.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fit an axis to an attribute, and test it on each walker left out in turn."""
    from eigenwalker.gait.conditions import INFORMATIVE, find_condition
    from eigenwalker.gait.sliders import named_axis

    conditions = [find_condition(condition or "full")] if condition or as_json or output else INFORMATIVE
    wanted = attribute if level is None else f"{attribute}={level}"
    with _opened(name) as (_, _, walker_set):
        sliders = [named_axis(walker_set, wanted, each, method, components) for each in conditions]
    rows = [{"condition": each} | slider.summary() for each, slider in zip(conditions, sliders, strict=True)]
    if sliders[0].axis is None:
        raise InvalidInputError(
            f"{attribute} is no attribute, so there is nothing to test.", field="attribute"
        )
    fitted = sliders[0].axis
    whole = rows[0] | {
        "scores": dict(zip(walker_set.ids, fitted.scores.tolist(), strict=True)),
        "alpha_range": fitted.alpha_range,
        "mean_coefficients": fitted.mean.tolist(),
        "step_coefficients": fitted.step.tolist(),
    }
    if output:
        write_whole(output, json.dumps(whole).encode())
    if as_json:
        print_json(whole)
        return
    has_levels = whole["accuracy"] is not None
    typer.echo("{attribute}: {low_label} to {high_label}, {n_walkers} walkers".format_map(whole))
    typer.echo(f"{'Condition':15}  Leave-one-out r       p  {'Accuracy' if has_levels else ''}")
    accuracy = "{accuracy:.0%} ({errors} wrong; chance is {chance:.0%})" if has_levels else ""
    for row in rows:
        typer.echo(("{condition:15}  {loo_r:15.2f}  {p_value:6.4f}  " + accuracy).format_map(row))


@app.command()
def publish(
    name: SetName,
    attribute: Annotated[
        list[str] | None, typer.Option(help="An attribute to publish too. Repeatable; by default none.")
    ] = None,
) -> None:
    """Let anyone see a set's walkers, and only the attributes given. Names and files stay private."""
    from eigenwalker.sets import changes
    from eigenwalker.sets.store import attribute_names

    with _opened(name) as (database, entry, walker_set):
        public = changes.publish(database, entry, attribute or ())
    typer.echo(f"{entry.name} is published, with these attributes: {', '.join(public) or 'none'}.")
    if private := [each for each in attribute_names(walker_set) if each not in public]:
        typer.echo(f"These stay private, unless given with --attribute: {', '.join(private)}.")


@app.command()
def unpublish(name: SetName) -> None:
    """Make a set private again."""
    from eigenwalker.sets.changes import unpublish

    with _opened(name) as (database, entry, _):
        unpublish(database, entry)
    typer.echo(f"{entry.name} is private. Copies that others made while it was published stay with them.")


@app.command()
def make_default(name: SetName) -> None:
    """Make a published set, or built-in, the one that visitors rate."""
    from eigenwalker.sets.changes import make_default

    with _opened(name) as (database, entry, _):
        make_default(database, entry)
    typer.echo(f"Visitors now rate {entry.name}.")


@app.command()
def delete(name: SetName, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete a set with the studies that use it and all ratings of it, after listing them."""
    from eigenwalker.db.scrubbing import scrub
    from eigenwalker.sets import changes
    from eigenwalker.settings import Settings

    with _opened(name) as (database, entry, _):
        with database.read() as connection:
            changes.require_deletable(connection, entry)
            losses = changes.consequences(connection, entry)
        typer.echo(f"Ratings that go with {entry.name}: {losses.n_ratings:,}")
        for use in losses.studies:
            whose = f" of {use.owner}" if use.owner else ""
            typer.echo(
                f"  The study {use.title!r}{whose}: {use.n_sessions:,} sessions, {use.n_ratings:,} ratings"
            )
        if losses.n_visits:
            typer.echo(f"  Visitors: {losses.n_visits:,} sessions, {losses.n_visit_ratings:,} ratings")
        if losses.rated_by_visitors:
            typer.echo("Visitors will rate the built-in set again.")
        if not (yes or (sys.stdin.isatty() and typer.confirm("Delete all this for good?"))):
            raise ConflictError("Nothing was deleted: confirm, or add --yes.")
        changes.delete_set(database, Settings(), entry)
        scrub(database)
    typer.echo("Deleted.")
