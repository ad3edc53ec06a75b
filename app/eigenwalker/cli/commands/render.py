from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigenwalker.cli.filters import MethodOption
from eigenwalker.cli.output import JsonFlag, present
from eigenwalker.replacing import write_whole

if TYPE_CHECKING:
    from eigenwalker.render.order import BatchItem, Order, Sources

app = typer.Typer()

WHO, ALTERED, PICTURE = "Who walks", "What is done to the walker", "The picture"


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


AXIS_HELP = "A trait, an attribute such as sex, size, speed, a measure, eigenwalker1 to 10, or an axis .json."
SetOption = Annotated[
    str | None, _option(WHO, "A stored set's name or id. Default: the trait's, or the built-in set.", "--set")
]
HoldOption = Annotated[list[str] | None, _option(WHO, "Keep this axis constant; repeat for more.")]
StudyOption = Annotated[list[str] | None, _option(WHO, "Take traits from this study. Repeatable.")]


@app.command()
def render(
    context: typer.Context,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .gif, .mp4, .csv, .json or .c3d file; a folder or .zip.")
    ],
    format: Annotated[
        str | None, typer.Option(help="For a folder or zip: gif (default), mp4, png, csv, json or c3d.")
    ] = None,
    set_name: SetOption = None,
    walker: Annotated[
        list[str] | None, _option(WHO, "* An id, average (default), all, or a .json from `fit --json`.")
    ] = None,
    axis: Annotated[str | None, _option(WHO, f"{AXIS_HELP} Alone, it is swept.")] = None,
    alpha: Annotated[
        list[float] | None, _option(WHO, "* Standard deviations along the axis, -6 to 6.")
    ] = None,
    sweep: Annotated[
        tuple[float, float] | None, _option(WHO, "Move between two values of alpha and back.", metavar="A B")
    ] = None,
    shift: Annotated[
        list[str] | None, _option(WHO, "Also move along this axis; repeat to combine.", metavar="AXIS:ALPHA")
    ] = None,
    part: Annotated[str | None, _option(WHO, "Of the axis: build, movement or both (default).")] = None,
    hold: HoldOption = None,
    method: MethodOption = "bayes",
    study: StudyOption = None,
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
        float | None,
        _option(PICTURE, "Millimetres from top to bottom. Default: 2300, or what the tallest needs."),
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
    sources = _sources(order, set_name, study)
    items = plan(order, sources)
    check_work([item.film for item in items], **local_files.LIMITS)
    local_files.save(order, items if len(items) == 1 else _with_progress(items), len(items), output)
    _describe(order, sources)
    result = {"output": str(output), "stimuli": len(items), "frames": sum(i.film.frames for i in items)}
    present(as_json, result, f"Wrote {counted(len(items), 'stimulus', 'stimuli')} to {output}.")


def _with_progress(items: "list[BatchItem]") -> "Iterable[BatchItem]":
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, "Rendering", console=console, transient=True, disable=not console.is_terminal)


@app.command()
def harmonics(
    axis: Annotated[str, typer.Argument(help=AXIS_HELP)],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A figure (.svg, .png, .pdf) or a table (.csv, .xlsx, ...)."),
    ],
    set_name: SetOption = None,
    hold: HoldOption = None,
    method: MethodOption = "bayes",
    study: StudyOption = None,
) -> None:
    """Write each joint's amplitudes and phases along an axis (Troje's equation 3)."""
    from eigenwalker.exports.formats import save
    from eigenwalker.exports.harmonics import draw_harmonics, harmonics_table
    from eigenwalker.render.figures import MEDIA_TYPES, render_figure
    from eigenwalker.render.order import AVERAGE, Order
    from eigenwalker.validation import refusing_invalid

    with refusing_invalid():
        order = Order(axis=axis, hold=hold or [], method=method)
    sources = _sources(order, set_name, study)
    slider, mean, step = sources.slider(axis), sources.walker(AVERAGE), sources.axis(axis, order.hold).step
    if (format := output.suffix.lower().removeprefix(".")) in MEDIA_TYPES:
        draw = partial(draw_harmonics, mean, step, (slider.label, slider.low, slider.high))
        caption = f"Method: {method}. Held: {', '.join(order.hold) or 'nothing'}."
        write_whole(output, render_figure(draw, format, simulated=sources.simulated, caption=caption))
    else:
        save(harmonics_table(mean, step, simulated=sources.simulated), output)
    _describe(order, sources)
    typer.echo(f"Wrote {output}.")


def _sources(order: "Order", set_name: str | None, study: list[str] | None) -> "Sources":
    """The installation is opened only for a stored set, or for a name that may be a trait's."""
    from eigenwalker.gait.sliders import is_of_the_set
    from eigenwalker.gait.walker_set import built_in
    from eigenwalker.render.local_files import is_file_name, sources_with_files

    names = sorted(name for name in order.axes if not is_file_name(name))
    if set_name is None and study is None and all(is_of_the_set(built_in(), name) for name in names):
        return sources_with_files(order, built_in(), {})
    from eigenwalker.installation import open_existing
    from eigenwalker.traits.atlas import Atlas
    from eigenwalker.traits.filters import Filters
    from eigenwalker.traits.stimuli import set_with_traits

    with open_existing(or_empty=set_name is None and study is None) as database:
        atlas = Atlas(database, None, Filters().with_changes(set=set_name, study=study), order.method)
        walker_set, traits = set_with_traits(atlas, names)
        return replace(
            sources_with_files(order, walker_set, traits), simulated=bool(traits) and atlas.is_simulated
        )


def _describe(order: "Order", sources: "Sources") -> None:
    """What someone should know before they use the files."""
    from eigenwalker.gait.hold import Held

    notes = ["The trait's ratings are simulated."] * sources.simulated
    moves = [(name, sources.shift(name, order.hold), [alpha]) for name, alpha in order.shifts]
    if order.axis:
        moves.append((order.axis, sources.axis(order.axis, order.hold), order.alpha + order.sweep))
    for name, line, alphas in moves:
        low, high = line.alpha_range
        if not sources.slider(name).has_evidence:
            notes.append(f"Chance could have given the axis {name}.")
        if not all(low <= alpha <= high for alpha in alphas):
            notes.append(f"The axis {name} means what its labels say only from {low:g} to {high:g}.")
        if isinstance(line, Held):
            notes.append(f"{line.left:.0%} of {name} is left. Standard deviations a step, before and after:")
            for kind, changes in (("held", line.held), ("leaks", line.leaks)):
                notes += [
                    f"  {kind:6}{each.label:20}{each.before:+z6.2f}{each.after:+z7.2f}" for each in changes
                ]
    for note in notes:
        typer.echo(note, err=True)
