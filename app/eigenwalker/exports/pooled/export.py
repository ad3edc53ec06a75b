"""One export, as the site, the command line and Python all ask for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from eigenwalker.db.database import Database
from eigenwalker.db.facts import is_simulated
from eigenwalker.errors import InvalidInputError
from eigenwalker.exports.formats import TableFormat, find_format
from eigenwalker.exports.pooled.archive import write_archive
from eigenwalker.exports.pooled.choices import choices_table
from eigenwalker.exports.pooled.consent import consent_table
from eigenwalker.exports.pooled.exclusions import exclusions_table
from eigenwalker.exports.pooled.ratings import ratings_table
from eigenwalker.exports.pooled.sessions import sessions_table
from eigenwalker.exports.pooled.traits import Reports, axes_table, means_table, reliability_table, wide_table
from eigenwalker.exports.pooled.walkers import walkers_table
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.installation import open_existing
from eigenwalker.replacing import replacing
from eigenwalker.tabular.table import Table, codebook
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import NO_FILTERS, open_pool

DATASET, CODEBOOK = "dataset", "codebook"


class Content(NamedTuple):
    title: str
    summary: str
    build: Callable[[Reports, "Export"], Table]


TABLES: Mapping[str, Content] = {
    "ratings": Content(
        "Single ratings",
        "Each rating as given and in its trait's direction, with its rater and timing.",
        lambda reports, export: ratings_table(reports.pool, export.identifiers, export.practice),
    ),
    "sessions": Content(
        "Sessions",
        "Each rater's demographics, quality flags, condition and display.",
        lambda reports, export: sessions_table(reports.pool, export.identifiers),
    ),
    "traits": Content(
        "Trait means, long",
        "A row for each trait and walker: mean, interval and adjusted mean.",
        lambda reports, _: means_table(reports),
    ),
    "traits-wide": Content(
        "Trait means, wide",
        "A row for each walker and a column for each trait.",
        lambda reports, _: wide_table(reports, adjusted=False),
    ),
    "adjusted-wide": Content(
        "Adjusted means, wide",
        "The same, adjusted for raters' leniency, as the factor analysis uses them.",
        lambda reports, _: wide_table(reports, adjusted=True),
    ),
    "reliability": Content(
        "Reliability",
        "Each trait's ICCs, alpha and split-half, and the raters it still needs.",
        lambda reports, _: reliability_table(reports),
    ),
    "axes": Content(
        "Axes",
        "Each trait's axis as a mean walker and a step of 226 numbers.",
        lambda reports, _: axes_table(reports),
    ),
    "walkers": Content(
        "Walkers",
        "Each walker's 226 numbers, speed and attributes.",
        lambda reports, export: walkers_table(reports.pool, export.identifiers),
    ),
    "choices": Content(
        "Blind checks",
        "Each choice between two walkers, and whether the rater's own axis predicted it.",
        lambda reports, export: choices_table(reports.pool, export.identifiers),
    ),
    "consent": Content(
        "Consent texts",
        "What the raters agreed to; the sessions name their text.",
        lambda reports, _: consent_table(reports.pool),
    ),
    "exclusions": Content(
        "Exclusions",
        "The sessions that a study's owner has excluded, with the reasons.",
        lambda reports, _: exclusions_table(reports.pool),
    ),
}


@dataclass(frozen=True)
class Export:
    """`content` names one of `TABLES`, the `codebook` of them all, or all of them as a Psych-DS `dataset`.

    A `researcher_id` of None stands for whoever runs the installation.
    """

    content: str
    format: str
    filters: Filters = NO_FILTERS
    researcher_id: int | None = None
    identifiers: bool = False
    practice: bool = False
    method: Method = DEFAULT_METHOD

    def __post_init__(self) -> None:
        if self.content not in (known := [*TABLES, CODEBOOK, DATASET]):
            raise InvalidInputError(
                f"The export {self.content!r} is not one of {', '.join(known)}.", field="table"
            )
        if self.file_format.extension != "zip" and self.content == DATASET:
            raise InvalidInputError(f"The dataset is a zip file, not {self.format}.", field="format")

    @property
    def file_format(self) -> TableFormat:
        return find_format(self.format)

    def write(self, database: Database, file: IO[bytes]) -> None:
        """Everything in the file is from one moment, however many people rate meanwhile."""
        with open_pool(database, self.researcher_id, self.filters) as pool:
            simulated = is_simulated(pool.connection)
            reports = Reports(pool, self.method, keep=self.content == DATASET)
            tables = [
                replace(
                    TABLES[name].build(reports, self), filters=self.filters.describe(), simulated=simulated
                )
                for name in ([self.content] if self.content in TABLES else TABLES)
            ]
            if self.content == DATASET:
                write_archive(tables, reports, file)
            else:
                self.file_format.write(codebook(tables) if self.content == CODEBOOK else tables[0], file)


def export(
    content: str,
    path: str | Path,
    *,
    format: str | None = None,
    identifiers: bool = False,
    practice: bool = False,
    method: Method = DEFAULT_METHOD,
    **filters: object,
) -> None:
    """Exports from the installation that the environment names. The extension picks the format."""
    path = Path(path)
    chosen = NO_FILTERS.with_changes(**filters)
    wanted = Export(
        content, format or path.suffix.removeprefix("."), chosen, None, identifiers, practice, method
    )
    with open_existing() as database, replacing(path) as file:
        wanted.write(database, file)
