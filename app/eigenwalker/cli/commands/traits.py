import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigenwalker.cli.filters import MethodOption, with_filters
from eigenwalker.cli.output import JsonFlag, print_json
from eigenwalker.errors import InvalidInputError

if TYPE_CHECKING:
    from eigenwalker.traits.atlas import Atlas

app = typer.Typer(name="traits", help="Read and edit the atlas of pooled traits.", no_args_is_help=True)

TraitName = Annotated[
    str, typer.Argument(metavar="TRAIT", help="A trait's id, or its name if that is unique.")
]
Studies = Annotated[
    list[str] | None, typer.Option(metavar="CODE", help="This study's traits, not the common pool's.")
]
Raters = Annotated[list[str], typer.Option(metavar="FILTER=VALUE", help="Such as sex=female. Repeatable.")]


def _atlas(**filters: Any) -> AbstractContextManager["Atlas"]:
    from eigenwalker.traits.atlas import open_atlas

    return open_atlas(**filters)


def _labelled(atlas: "Atlas", as_json: bool, result: dict[str, Any]) -> bool:
    """Prints the JSON if it is wanted, and says whether text is wanted instead."""
    if as_json:
        print_json(result | {"simulated": atlas.is_simulated})
    elif atlas.is_simulated:
        typer.echo("Simulated data: these raters are not real people.\n")
    return not as_json


@app.command("list")
@with_filters
def list_(
    filters: Any,
    search: Annotated[str, typer.Option(help="Text to look for in names and labels.")] = "",
    hidden: Annotated[bool, typer.Option("--hidden", help="Include hidden traits.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the traits, most rated first."""
    from eigenwalker.cli.trait_report import print_traits

    with _atlas(**filters.in_use()) as atlas:
        traits = atlas.traits(search, hidden=hidden)
        if _labelled(atlas, as_json, {"traits": [trait.to_json() for trait in traits]}):
            print_traits(traits)


@app.command()
@with_filters
def show(trait: TraitName, filters: Any, method: MethodOption = "bayes", as_json: JsonFlag = False) -> None:
    """Show a trait's reliability and each walker's mean."""
    from eigenwalker.cli.trait_report import print_report

    with _atlas(method=method, **filters.in_use()) as atlas:
        report = atlas.report(trait)
        if _labelled(atlas, as_json, report.to_json()):
            print_report(report)


@app.command()
@with_filters
def compare(
    trait: TraitName,
    a: Raters,
    b: Raters,
    filters: Any,
    method: MethodOption = "bayes",
    as_json: JsonFlag = False,
) -> None:
    """Compare two groups of raters, as in --a sex=female --b sex=male."""
    from eigenwalker.cli.filters import parse_filters
    from eigenwalker.cli.trait_report import print_comparison

    groups = parse_filters(a), parse_filters(b)
    with _atlas(method=method, **filters.in_use()) as atlas:
        comparison = atlas.compare(trait, *groups)
        if _labelled(atlas, as_json, comparison.to_json()):
            print_comparison(comparison)


def _history(atlas: "Atlas", trait: str, as_json: bool) -> None:
    from eigenwalker.cli.trait_report import print_history

    found, changes = atlas.find(trait), atlas.history(trait)
    if _labelled(atlas, as_json, found.to_json() | {"edits": changes}):
        print_history(found, changes)


@contextmanager
def _editing(trait: str, study: list[str] | None, as_json: bool) -> Iterator[tuple["Atlas", str]]:
    """Gives the trait's id, which outlasts a change of name, and shows the trait's edits afterwards."""
    with _atlas(study=study) as atlas:
        found = atlas.find(trait)
        yield atlas, trait if trait in found.keys else found.id
        _history(atlas, found.id, as_json)


@app.command()
def history(trait: TraitName, study: Studies = None, as_json: JsonFlag = False) -> None:
    """List a trait's edits, with the numbers that `undo` takes."""
    with _atlas(study=study) as atlas:
        _history(atlas, trait, as_json)


@app.command()
def merge(
    trait: TraitName,
    into: Annotated[str, typer.Argument(help="The trait that it joins.")],
    reverse: Annotated[
        bool, typer.Option("--reverse", help="TRAIT's low end means INTO's high end.")
    ] = False,
    unpublish: Annotated[
        bool, typer.Option("--unpublish", help="Merge even if that takes TRAIT out of the gallery.")
    ] = False,
    study: Studies = None,
    as_json: JsonFlag = False,
) -> None:
    """Pool a trait with its synonym."""
    with _editing(trait, study, as_json) as (atlas, trait_id):
        atlas.edit.merge(trait_id, into, reverse=reverse, unpublish=unpublish)


@app.command()
def rename(
    trait: TraitName,
    name: Annotated[str | None, typer.Argument(help="The new name; by default it stays.")] = None,
    low: Annotated[str | None, typer.Option(help="The new label of the low end.")] = None,
    high: Annotated[str | None, typer.Option(help="The new label of the high end.")] = None,
    reverse: Annotated[
        bool | None, typer.Option(help="Of two new labels, --low means the old high one. A terminal asks.")
    ] = None,
    study: Studies = None,
    as_json: JsonFlag = False,
) -> None:
    """Reword a trait."""
    with _editing(trait, study, as_json) as (atlas, trait_id):
        rename = partial(atlas.edit.rename, trait_id, name, low, high)
        try:
            rename(reverse=reverse if sys.stdin.isatty() else bool(reverse))
        except InvalidInputError as question:
            if question.field != "reverse" or reverse:
                raise
            rename(reverse=typer.confirm(f"{question} Is it the second?", default=None, err=True))


@app.command()
def flip(trait: TraitName, study: Studies = None, as_json: JsonFlag = False) -> None:
    """Turn a trait round: its labels change ends, and its values follow."""
    with _editing(trait, study, as_json) as (atlas, trait_id):
        atlas.edit.flip(trait_id)


@app.command()
def hide(trait: TraitName, study: Studies = None, as_json: JsonFlag = False) -> None:
    """Take a trait out of the atlas, the factor analysis and every public page."""
    with _editing(trait, study, as_json) as (atlas, trait_id):
        atlas.edit.hide(trait_id)


@app.command()
def publish(trait: TraitName, as_json: JsonFlag = False) -> None:
    """Let everyone see a trait for as long as at least 5 people have rated it."""
    with _editing(trait, None, as_json) as (atlas, trait_id):
        atlas.edit.publish(trait_id)


@app.command()
def undo(
    trait: TraitName,
    edit: Annotated[int | None, typer.Argument(help="A number from `history`; by default the last.")] = None,
    study: Studies = None,
    as_json: JsonFlag = False,
) -> None:
    """Take back an edit."""
    with _editing(trait, study, as_json) as (atlas, trait_id):
        atlas.edit.undo(trait_id, edit)


# An id may begin with a hyphen.
@app.command(context_settings={"ignore_unknown_options": True})
def erase_session(link: Annotated[str, typer.Argument(help="The session's share link, or its id.")]) -> None:
    """Erase a session and its ratings for good, as when its rater asks."""
    from eigenwalker.db.scrubbing import scrub
    from eigenwalker.traits import erasure

    with _atlas() as atlas:
        erasure.erase_session(atlas.database, None, link)
        scrub(atlas.database)
    typer.echo("The session has been erased.")
