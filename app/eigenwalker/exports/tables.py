"""A table to export. Its columns are declared once, and drive every format and the codebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

Kind = Literal["text", "integer", "number", "boolean", "time"]
CELLS_IN_BATCH = 50_000


@dataclass(frozen=True)
class Column:
    """Values are str, int, float, bool or an aware datetime, by `kind`. None and NaN are missing."""

    name: str
    kind: Kind
    meaning: str


FILTERS = Column("filters", "text", "The filters that selected this export's sessions, or none.")
SIMULATED = Column("simulated", "boolean", "These data come from simulated raters, not from people.")


@dataclass(frozen=True)
class Table:
    """`rows` gives one value a column and is called once for each file, so a table never sits in memory.

    `filters` and `simulated` become columns of their own, which no format or later copying loses.
    """

    name: str
    description: str
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Sequence[Any]]]
    filters: Mapping[str, object] | None = None
    simulated: bool = False

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, *self._stamps]

    def batches(self, n_cells: int = CELLS_IN_BATCH) -> Iterator[list[Sequence[Any]]]:
        """The rows in runs of about `n_cells`, each run as one sequence for each of `all_columns`."""
        rows = iter(self.rows())
        stamps = self._stamps.values()
        while batch := list(islice(rows, max(n_cells // len(self.columns), 1))):
            columns = [values for _, values in zip(self.columns, zip(*batch, strict=True), strict=True)]
            yield [*columns, *([stamp] * len(batch) for stamp in stamps)]

    @property
    def _stamps(self) -> dict[Column, object]:
        stamps: dict[Column, object] = {}
        if self.filters is not None:
            stamps[FILTERS] = describe_filters(self.filters)
        if self.simulated:
            stamps[SIMULATED] = True
        return stamps


def describe_filters(filters: Mapping[str, object]) -> str:
    return " & ".join(f"{name}={value}" for name, value in filters.items()) or "none"


def codebook(tables: Sequence[Table]) -> Table:
    """One row for each column of the given tables."""
    return Table(
        "codebook",
        "The type and meaning of each exported column.",
        (
            Column("table", "text", "The table that has the column."),
            Column("column", "text", "The column's name."),
            Column("type", "text", "One of text, integer, number, boolean and time (UTC)."),
            Column("meaning", "text", "What the column holds."),
        ),
        lambda: (
            (table.name, column.name, column.kind, column.meaning)
            for table in tables
            for column in table.all_columns
        ),
        simulated=any(table.simulated for table in tables),
    )
