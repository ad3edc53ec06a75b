"""The dataset: the tables with all that a stranger needs to understand and reanalyse them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import IO

from sqlalchemy import select

from eigenwalker.db.facts import is_simulated
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.exports.dataset import write_dataset
from eigenwalker.exports.pooled.methods import methods_paragraph
from eigenwalker.exports.pooled.traits import Reports
from eigenwalker.exports.study_results import downloads_of
from eigenwalker.sessions.design import PLATFORM_FIELDS
from eigenwalker.studies.definition import write_definition
from eigenwalker.studies.store import list_studies
from eigenwalker.tabular.table import SIMULATED_NOTICE, Table

DESCRIPTION = "Ratings of point-light walkers, collected with Eigenwalker from people who consented."
SIMULATED_DESCRIPTION = "Ratings of point-light walkers by Eigenwalker's simulated raters."


def write_archive(tables: Sequence[Table], reports: Reports, file: IO[bytes]) -> None:
    pool, connection = reports.pool, reports.pool.connection
    used = select(sessions.c.study_id).distinct().where(pool.session_condition(repeats=True))
    study_ids = pool.study_ids or connection.scalars(used).all()
    studies = [study for study in list_studies(connection, pool.researcher_id) if study.id in study_ids]
    of_tasks = [
        replace(table, name=f"{table.name}-{study.code}")
        for study in (studies if pool.study_ids else ())
        for table in downloads_of(study, study.cohort(connection), {}).tables.values()
        if table.name != "codebook"
    ]
    simulated = is_simulated(connection)

    def documents() -> Iterator[tuple[str, str | bytes]]:
        paragraph = methods_paragraph(pool, studies, list(reports.each()), reports.method)
        yield "documentation/methods.txt", f"{SIMULATED_NOTICE}\n\n" * simulated + f"{paragraph}\n"
        for study in studies:
            # With these, any reader could claim the participants' credit.
            shareable = study.definition.changed(**dict.fromkeys(PLATFORM_FIELDS))
            yield f"materials/study-{study.code}.json", write_definition(shareable)
        yield "analysis.R", (files(__package__) / "analysis.R").read_bytes()

    description = SIMULATED_DESCRIPTION if simulated else DESCRIPTION
    write_dataset(
        [*tables, *of_tasks], file, name="Eigenwalker ratings", description=description, documents=documents()
    )
