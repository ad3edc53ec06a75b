"""The tables and figures of a study's own task, by name and format."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from eigenwalker.db.database import Database
from eigenwalker.errors import InvalidInputError, NotFoundError
from eigenwalker.exports.formats import find_format
from eigenwalker.render.figures import MEDIA_TYPES, check_figure_format, render_figure
from eigenwalker.replacing import write_whole
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.studies.store import Study, list_studies
from eigenwalker.tasks.registry import tasks_of
from eigenwalker.tasks.task import Downloads
from eigenwalker.traits.pool import Pool


class ResultFile(NamedTuple):
    content: bytes
    extension: str
    media_type: str


def downloads_of(study: Study, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
    each = (vars(task.downloads(cohort, options)).values() for task in tasks_of(study.design))
    kinds = zip(*each, strict=True)
    return Downloads(*({name: made for some in kind for name, made in some.items()} for kind in kinds))


class OtherAnswers(NamedTuple):
    """A study's answers that are not ratings, and the names of the tables that hold them."""

    study: Study
    n_answers: int
    tables: list[str]


def other_answers(pool: Pool) -> list[OtherAnswers]:
    """For each study that the researcher may see, or those that the pool has. They are never pooled."""
    found = []
    for study in list_studies(pool.connection, pool.researcher_id):
        if study.id in (pool.study_ids or [study.id]) and pool.set_id in (None, study.set_id):
            cohort = study.cohort(pool.connection)
            if tables := downloads_of(study, cohort, {}).tables:
                found.append(OtherAnswers(study, cohort.count_other_answers(), list(tables)))
    return found


def _file(offered: Downloads, name: str, format: str, simulated: bool) -> ResultFile:
    """A figure or a table: where a name is both, the format decides."""
    figures = offered.figure_formats
    if format in figures.get(name, ()):
        if format == "gif":
            return ResultFile(offered.animations[name](), format, "image/gif")
        content = render_figure(offered.figures[name], format, simulated=simulated)
        return ResultFile(content, format, MEDIA_TYPES[format])
    if name in offered.tables:
        chosen = find_format(format)
        chosen.write(offered.tables[name], file := io.BytesIO())
        return ResultFile(file.getvalue(), chosen.extension, chosen.media_type)
    if name in figures:
        message = f"The format {format!r} is not one of {', '.join(figures[name])}."
        raise InvalidInputError(message, field="format")
    known = ", ".join({**offered.tables, **figures}) or "only the tables under Exports"
    raise NotFoundError(f"This study has no export {name!r}; it has {known}.", field="name")


def result_file(database: Database, study: Study, name: str, format: str, **options: Any) -> ResultFile:
    with database.snapshot() as connection:
        cohort = study.cohort(connection)
        return _file(downloads_of(study, cohort, options), name, format.lower(), cohort.simulated)


def save_results(
    database: Database, study: Study, folder: Path, table_format: str, figure_format: str, **options: Any
) -> list[Path]:
    """Every table, figure and animation."""
    find_format(table_format)
    paths = []
    with database.snapshot() as connection:
        cohort = study.cohort(connection)
        offered = downloads_of(study, cohort, options)
        formats = (table_format, check_figure_format(figure_format), "gif")
        wanted = [
            (name, to) for kind, to in zip(vars(offered).values(), formats, strict=True) for name in kind
        ]
        if not wanted:
            raise NotFoundError("This study's task has no tables or figures of its own.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, format in wanted:
            made = _file(offered, name, format, cohort.simulated)
            paths.append(folder / f"{name}.{made.extension}")
            write_whole(paths[-1], made.content)
    return paths
