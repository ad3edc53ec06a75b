from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigenwalker.cli.output import JsonFlag, print_json

if TYPE_CHECKING:
    from eigenwalker.gait.walker_set import WalkerSet
    from eigenwalker.render.order import Item

app = typer.Typer()

WHO, ALTERED, PICTURE = "Who walks", "What is done to the walker", "The picture"


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


@app.command()
def render(
    context: typer.Context,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .gif, .mp4, .csv, .json or .c3d file; a folder or .zip.")
    ],
    format: Annotated[
        str | None, typer.Option(help="For a folder or zip: gif (default), mp4, png, csv, json or c3d.")
    ] = None,
    set_name: Annotated[
        str | None, _option(WHO, "A stored set's name or id. Default: the built-in set.", "--set")
    ] = None,
    walker: Annotated[
        list[str] | None, _option(WHO, "* An id, average (default), all, or a .json from `fit --json`.")
    ] = None,
    axis: Annotated[
        str | None, _option(WHO, "eigenwalker1 to 10, an attribute such as sex, or a downloaded axis .json.")
    ] = None,
    alpha: Annotated[
        list[float] | None, _option(WHO, "* Standard deviations along the axis, -6 to 6.")
    ] = None,
    sweep: Annotated[
        tuple[float, float] | None, _option(WHO, "Move between two values of alpha and back.", metavar="A B")
    ] = None,
    shift: Annotated[
        list[str] | None, _option(WHO, "Also move along this axis; repeat to combine.", metavar="AXIS:ALPHA")
    ] = None,
    condition: Annotated[
        list[str] | None,
        _option(ALTERED, "* full, size_normalised, kinematics_only, structure_only, inverted or scrambled."),
    ] = None,
    invert: Annotated[bool, _option(ALTERED, "Turn it upside down.", "--invert")] = False,
    scramble: Annotated[list[str] | None, _option(ALTERED, "positions or phases; repeat for both.")] = None,
    mask: Annotated[list[int] | None, _option(ALTERED, "* Add this many scrambled dots, up to 500.")] = None,
    seed: Annotated[list[int] | None, _option(ALTERED, "* For scrambling and the mask. Default: 0.")] = None,
    speed: Annotated[float | None, _option(ALTERED, "Times the recorded tempo. Default: 1.")] = None,
    phase: Annotated[float | None, _option(ALTERED, "Where in the cycle to start, 0 to 1.")] = None,
    view: Annotated[
        list[float] | None, _option(PICTURE, "* Degrees: 0 (default) frontal, 90 profile.")
    ] = None,
    elevation: Annotated[float | None, _option(PICTURE, "Degrees above the horizontal.")] = None,
    width: Annotated[int | None, _option(PICTURE, "Pixels. Default: 400.")] = None,
    height: Annotated[int | None, _option(PICTURE, "Pixels. Default: 600.")] = None,
    field_mm: Annotated[
        float | None, _option(PICTURE, "Millimetres from top to bottom. Default: 2300.")
    ] = None,
    dot_size: Annotated[float | None, _option(PICTURE, "Diameter in millimetres. Default: 40.")] = None,
    lines: Annotated[bool, _option(PICTURE, "Join the dots.", "--lines")] = False,
    fps: Annotated[float | None, _option(PICTURE, "Default: 50 for a GIF, otherwise 60.")] = None,
    duration: Annotated[float | None, _option(PICTURE, "Seconds. Default: a seamless loop.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write walkers as animations or coordinates. Repeat the options marked * to get every combination."""
    from eigenwalker.render import local_files
    from eigenwalker.render.order import Order, plan
    from eigenwalker.render.render import check_work
    from eigenwalker.text import counted
    from eigenwalker.validation import refusing_invalid

    given = {
        name: value
        for name, value in context.params.items()
        if name in Order.model_fields and value not in (None, (), [])
    }
    with refusing_invalid():
        order = Order.model_validate(given | {"format": local_files.choose_format(output, format)})
    items = plan(order, local_files.sources_with_files(order, _walker_set(set_name)))
    check_work([item.film for item in items], **local_files.LIMITS)
    local_files.save(order, items if len(items) == 1 else _with_progress(items), len(items), output)
    if as_json:
        print_json(
            {"output": str(output), "stimuli": len(items), "frames": sum(i.film.frames for i in items)}
        )
    else:
        typer.echo(f"Wrote {counted(len(items), 'stimulus', 'stimuli')} to {output}.")


def _with_progress(items: "list[Item]") -> "Iterable[Item]":
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, "Rendering", console=console, transient=True, disable=not console.is_terminal)


def _walker_set(name: str | None) -> "WalkerSet":
    if name is None:
        from eigenwalker.gait.walker_set import built_in

        return built_in()
    from eigenwalker.installation import open_existing
    from eigenwalker.sets.catalogue import find_set

    with open_existing(or_empty=True) as database, database.read() as connection:
        return find_set(connection, name)
