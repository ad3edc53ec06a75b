"""Everything that a form study exports, by name and format."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from eigenwalker.errors import InvalidInputError, NotFoundError
from eigenwalker.exports.figures import MEDIA_TYPES, check_figure_format, render_figure
from eigenwalker.exports.formats import find_format
from eigenwalker.exports.lab_figures import draw_conditions, draw_images, draw_staircases
from eigenwalker.exports.lab_images import Threshold, animation
from eigenwalker.exports.lab_tables import lab_tables
from eigenwalker.form.results import Group
from eigenwalker.lab.study import FormStudy
from eigenwalker.replacing import replacing


class Export(NamedTuple):
    content: bytes
    extension: str
    media_type: str
    simulated: bool


def figure_formats(study: FormStudy) -> dict[str, list[str]]:
    """The study's figures, and the formats that each comes in."""
    still = list(MEDIA_TYPES)
    analysis = {"images": [*still, "gif"]} if study.plan.experiment == "images" else {"conditions": still}
    return {"staircases": still} | analysis


def figure_file(
    study: FormStudy, name: str, groups: Sequence[Group], format: str, threshold: Threshold = "uncorrected"
) -> bytes:
    drawings = {
        "staircases": partial(draw_staircases, groups),
        "conditions": partial(draw_conditions, study.plan.experiment, groups),
        "images": partial(draw_images, threshold, groups),
    }
    return render_figure(drawings[name], format, simulated=study.simulated)


def export(study: FormStudy, name: str, format: str, threshold: Threshold = "uncorrected") -> Export:
    """A figure or a table: where a name is both, the format decides."""
    tables, figures, format = lab_tables(study), figure_formats(study), format.lower()
    if format == "gif" and format in figures.get(name, ()):
        content = animation(study.results, threshold, simulated=study.simulated)
        return Export(content, format, "image/gif", study.simulated)
    if format in figures.get(name, ()):
        content = figure_file(study, name, study.results.groups, format, threshold)
        return Export(content, format, MEDIA_TYPES[format], study.simulated)
    if name in tables:
        chosen = find_format(format)
        chosen.write(tables[name], file := io.BytesIO())
        return Export(file.getvalue(), chosen.extension, chosen.media_type, study.simulated)
    if name in figures:
        message = f"The format {format!r} is not one of {', '.join(figures[name])}."
        raise InvalidInputError(message, field="format")
    raise NotFoundError(f"The export {name!r} is not one of {', '.join(tables | figures)}.", field="name")


def save_all(
    study: FormStudy, folder: Path, table_format: str, figure_format: str, threshold: Threshold
) -> list[Path]:
    """Every table and figure, and the animation where there is one."""
    find_format(table_format)
    wanted = [(name, table_format) for name in lab_tables(study)]
    for name, formats in figure_formats(study).items():
        wanted += [
            (name, format) for format in formats if format in (check_figure_format(figure_format), "gif")
        ]
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, format in wanted:
        made = export(study, name, format, threshold)
        paths.append(folder / f"{name}.{made.extension}")
        with replacing(paths[-1]) as file:
            file.write(made.content)
    return paths
