"""Several stimuli with their conditions table: CSV for PsychoPy, JSON for jsPsych's timeline variables."""

import io
from collections.abc import Iterable, Iterator

from eigenwalker.render.order import BatchItem, Order
from eigenwalker.render.render import File, zipped
from eigenwalker.tabular.table import Column, Table
from eigenwalker.tabular.text_formats import write_csv, write_json

# PsychoPy makes a variable of each name, so none may be one of its own.
COLUMNS = (
    Column("stimulus", "text", "The file, or the folder of PNG frames, relative to this table."),
    Column("walker", "text", "The walker's id, or average."),
    Column("axis", "text", "The axis that alpha lies on."),
    Column("alpha", "number", "Standard deviations along the axis; where a sweep starts."),
    Column("sweep_to", "number", "Where a sweep turns back."),
    Column("shifts", "text", "Further moves along axes, each as AXIS:ALPHA."),
    Column("condition", "text", "The stimulus condition."),
    Column("inverted", "integer", "1 if upside down."),
    Column("scrambled_positions", "integer", "1 if the dots' places are scrambled."),
    Column("scrambled_phases", "integer", "1 if the dots' phases are scrambled."),
    Column("mask_dots", "integer", "The number of mask dots."),
    Column("stimulus_seed", "integer", "The seed of the scrambling and the mask."),
    Column("view", "number", "Degrees; 0 is frontal and at 90 the walker faces right."),
    Column("elevation", "number", "Degrees that the eye is above the horizontal."),
    Column("fps", "number", "Frames a second."),
    Column("n_frames", "integer", "The number of frames."),
    Column("duration_s", "number", "Seconds."),
    Column("n_cycles", "number", "The gait cycles in that time."),
    Column("held", "text", "The axes that were held constant, separated by semicolons."),
    Column("axis_part", "text", "What of the axis is shown: build, movement or both."),
)


def _row(order: Order, item: BatchItem, name: str) -> tuple[object, ...]:
    film, stimulus, camera = item.film, item.film.stimulus, item.film.look.camera
    frames, cycles = stimulus.length(film.fps, film.look.duration)
    return (
        name if film.format == "png" else f"{name}.{film.format}",
        item.walker,
        order.axis,
        item.alpha,
        item.sweep_to,
        " ".join(order.shift) or None,
        item.condition,
        stimulus.inverted,
        stimulus.scramble_positions,
        stimulus.scramble_phases,
        stimulus.mask,
        stimulus.seed,
        camera.view,
        camera.elevation,
        film.fps,
        frames,
        round(frames / film.fps, 4),
        round(cycles, 4),
        ";".join(order.hold) or None,
        order.part,
    )


def batch_files(order: Order, items: Iterable[BatchItem]) -> Iterator[File]:
    """Files are only numbered: a participant who sees a name learns nothing about the stimulus."""
    rows = []
    for number, item in enumerate(items, 1):
        name = f"stimulus-{number:04}"
        rows.append(_row(order, item, name))
        yield from item.film.files(name)
    table = Table("conditions", "One row a stimulus.", COLUMNS, lambda: rows)
    for extension, write in (("csv", write_csv), ("json", write_json)):
        file = io.BytesIO()
        write(table, file)
        yield f"conditions.{extension}", file.getvalue()


def batch_zip(order: Order, items: Iterable[BatchItem]) -> bytes:
    return zipped(batch_files(order, items))
