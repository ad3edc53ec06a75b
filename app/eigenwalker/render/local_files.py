"""Rendering on one's own computer: walkers and axes from JSON files, and stimuli into files and folders."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
import orjson
from pydantic import Field, TypeAdapter, ValidationError

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.sliders import Slider
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker import N_COEFFICIENTS
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.render.batch import batch_files, batch_zip
from eigenwalker.render.order import AVERAGE, BatchItem, Order, Sources
from eigenwalker.render.render import FILM_FORMATS
from eigenwalker.replacing import write_whole
from eigenwalker.spreadsheet import decode, read_file

MAX_JSON_BYTES = 20_000_000
LIMITS = {"pixels": 1e12, "positions": 5e8, "frames": 2e6}
_Coefficients = Annotated[list[float], Field(min_length=N_COEFFICIENTS, max_length=N_COEFFICIENTS)]


def is_file_name(name: str) -> bool:
    return name.lower().endswith(".json")


def _read_coefficients(path: str, key: str, origin: str) -> Floats:
    text = decode(read_file(Path(path), max_bytes=MAX_JSON_BYTES), path)
    try:
        content = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidInputError(f"{path} is not JSON: {error}.") from None
    try:
        return np.array(TypeAdapter(_Coefficients).validate_python(content[key]))
    except (KeyError, TypeError, ValidationError):
        raise InvalidInputError(
            f"{path} has no {key!r} of {N_COEFFICIENTS} numbers, as {origin} has."
        ) from None


def sources_with_files(order: Order, walker_set: WalkerSet, traits: Mapping[str, Slider]) -> Sources:
    """Reads each walker and axis whose name ends in .json. An axis file brings its own average walker."""
    an_axis = "the axis that a result page downloads"
    axes = {
        name: Slider(
            Space.of(walker_set),
            _read_coefficients(name, "step_coefficients", an_axis),
            name=name,
            kind="file",
            label=name,
        )
        for name in order.axes
        if is_file_name(name)
    }
    walkers = {
        name: _read_coefficients(name, "coefficients", "the output of `eigenwalker fit --json`")
        for name in order.walker
        if is_file_name(name) and name not in walker_set.ids
    }
    if order.axis is not None and order.axis in axes:
        walkers[AVERAGE] = _read_coefficients(order.axis, "mean_coefficients", an_axis)
    return Sources(walker_set, walkers, {**traits, **axes}, order.method)


def choose_format(output: Path, asked: str | None) -> str:
    """The format that the output's extension names. A folder or a zip takes the one asked for, or GIF."""
    extension = _extension(output)
    asked = asked and asked.lower()
    if extension in ("", "zip"):
        return asked or "gif"
    if extension == "png":
        raise InvalidInputError("PNG frames need a folder or a zip: -o FOLDER --format png.", field="output")
    if extension not in FILM_FORMATS:
        allowed = ", ".join(f".{name}" for name in (*FILM_FORMATS, "zip") if name != "png")
        raise InvalidInputError(f"{output} must be a folder, or end in one of {allowed}.", field="output")
    if asked and asked != extension:
        raise InvalidInputError(f"{output} does not end in .{asked}, the format asked for.", field="format")
    return extension


def _extension(output: Path) -> str:
    return "" if output.is_dir() else output.suffix.lower().removeprefix(".")


def save(order: Order, items: Iterable[BatchItem], count: int, output: Path) -> None:
    """One stimulus into a file, or any number with their conditions table into a folder or a zip."""
    extension = _extension(output)
    if not extension:
        # Stimuli left from another batch would be missing from the table, or overwritten.
        if output.is_dir() and any(output.glob("stimulus-*")):
            raise InvalidInputError(f"{output} already holds stimuli; choose another folder.", field="output")
        for name, content in batch_files(order, items):
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            (output / name).write_bytes(content)
    elif extension == "zip":
        write_whole(output, batch_zip(order, items))
    elif count == 1:
        write_whole(output, next(iter(items)).film.content())
    else:
        raise InvalidInputError(f"{count} stimuli need a folder or a zip, not {output}.", field="output")
